#include "packaging/markers.hpp"

#include <algorithm>
#include <map>

#include "packaging/names.hpp"
#include "packaging/versions.hpp"

namespace relctl {
namespace {

class MarkerReader {
public:
    MarkerReader(std::string_view text, const MarkerEnvironment& environment)
        : rest_(text), environment_(environment) {}

    bool any_of() {
        bool holds = all_of();
        while (take("or")) holds = all_of() || holds;
        return holds;
    }

private:
    struct Operand {
        std::string text;
        bool is_extra = false;
        bool is_variant_set = false;
    };

    bool take(std::string_view word) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    std::string take_until(std::size_t end) {
        std::string taken(rest_.substr(0, end));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    bool all_of() {
        bool holds = term();
        while (take("and")) holds = term() && holds;
        return holds;
    }

    bool term() {
        if (take("(")) {
            const bool holds = any_of();
            take(")");
            return holds;
        }
        const Operand left = operand();
        const bool is_negated = take("not");
        const std::string relation = take("in") ? "in" : take_until(rest_.find_first_not_of("<>=!~"));
        const Operand right = operand();
        if (left.is_extra || right.is_extra) {
            const std::string name = escaped_name(left.is_extra ? right.text : left.text);
            return !environment_.extras ||
                   std::ranges::contains(*environment_.extras, name, escaped_name) == (relation != "!=");
        }
        if (right.is_variant_set) return has_property(split(left.text, " :")) != is_negated;
        if (relation == "in") return right.text.contains(left.text) != is_negated;
        const std::optional<PackageVersion> version = PackageVersion::parse(left.text);
        if (version && PackageVersion::parse(trim(right.text, ".*")))
            return version->satisfies(relation + right.text);
        return relation == "!=" ? left.text != right.text
                                : relation.ends_with('=') && left.text == right.text;
    }

    // A namespace, perhaps a feature, and perhaps a value.
    [[nodiscard]] bool has_property(const Strings& parts) const {
        if (parts.empty() || !environment_.properties.contains(parts[0])) return false;
        const auto& features = environment_.properties.at(parts[0]);
        return parts.size() == 1 ||
               (features.contains(parts[1]) &&
                (parts.size() == 2 || std::ranges::contains(features.at(parts[1]), parts[2])));
    }

    Operand operand() {
        for (const std::string_view quote : {"'", "\""}) {
            if (!take(quote)) continue;
            Operand literal{.text = take_until(rest_.find(quote))};
            take(quote);
            return literal;
        }
        const std::string name =
            replace_all(take_until(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz._")), ".", "_");
        const std::string patch = environment_.python + ".0";
        const bool is_windows = environment_.is_windows;
        const std::map<std::string, std::string> values{{"os_name", is_windows ? "nt" : "posix"},
                                                        {"sys_platform", is_windows ? "win32" : "linux"},
                                                        {"platform_system", is_windows ? "Windows" : "Linux"},
                                                        {"platform_machine", environment_.machine},
                                                        {"platform_python_implementation", "CPython"},
                                                        {"python_implementation", "CPython"},
                                                        {"implementation_name", "cpython"},
                                                        {"python_version", environment_.python},
                                                        {"python_full_version", patch},
                                                        {"implementation_version", patch},
                                                        {"variant_label", environment_.variant}};
        return {.text = values.contains(name) ? values.at(name) : "",
                .is_extra = name == "extra",
                .is_variant_set = name.starts_with("variant_") && !values.contains(name)};
    }

    std::string_view rest_;
    const MarkerEnvironment& environment_;
};

}  // namespace

bool marker_holds(std::string_view marker, const MarkerEnvironment& environment) {
    return trim(marker).empty() || MarkerReader(marker, environment).any_of();
}

}  // namespace relctl
