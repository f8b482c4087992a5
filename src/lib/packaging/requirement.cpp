#include "packaging/requirement.hpp"

#include <fmt/format.h>
#include <ranges>
#include <regex>

#include "base/error.hpp"
#include "packaging/names.hpp"

namespace relctl {
namespace {

bool is_specifier(std::string_view text) {
    text = trim(text);
    const std::string relation(text.substr(0, text.find_first_not_of("<>=!~")));
    std::string_view version = trim(text.substr(relation.size()));
    if (relation == "===") return !version.empty() && version.find_first_of(" \t)") == std::string_view::npos;
    const bool is_equality = relation == "==" || relation == "!=";
    const bool is_prefix = is_equality && version.ends_with(".*");
    if (is_prefix) version.remove_suffix(2);
    const std::optional<std::string> normal = normal_version(version);
    if (!normal || trim(version) != version || (!is_equality && normal->contains('+'))) return false;
    if (is_prefix) return consists_of(*normal, "0123456789.!");
    // ~= needs a release of at least two numbers.
    if (relation == "~=")
        return split(normal->substr(0, normal->find_first_not_of("0123456789.!")), ".").size() > 1;
    return is_equality || std::ranges::contains(Strings{"<", "<=", ">", ">="}, relation);
}

// Whether each piece between the commas passes. An empty list does.
bool is_list_of(std::string_view text, bool (*is_item)(std::string_view)) {
    return std::ranges::all_of(std::views::split(trim(text), ','), [&](const auto& piece) {
        return is_item(trim({piece.begin(), piece.end()}));
    });
}

// Reduces each comparison to a mark, then checks what joins them.
bool is_marker(const std::string& marker) {
    static const std::string value =
        R"((?:'[^']*'|"[^"]*"|\b(?:python_(?:full_)?version|os[._]name|sys[._]platform|extras?|dependency_groups|)"
        R"(variant_(?:label|properties|features|namespaces)|)"
        R"(platform[._](?:release|system|version|machine|python_implementation)|python_implementation|implementation_(?:name|version))\b))";
    static const std::regex comparison(value + R"(\s*(?:===|[=!~<>]=|<|>|\bnot\s+in\b|\bin\b)\s*)" + value);
    if (marker.size() > 2000) return false;
    const std::string reduced = std::regex_replace(marker, comparison, std::string(" ") + operand_mark + " ");
    return is_boolean_expression(reduced);
}

}  // namespace

bool is_boolean_expression(const std::string& outline) {
    int depth = 0;
    bool wants_operand = true;
    for (const std::string& word : split(replace_all(replace_all(outline, "(", " ( "), ")", " ) "))) {
        const bool fits = wants_operand ? word == "(" || word == operand_mark
                                        : (word == ")" && depth > 0) || word == "and" || word == "or";
        if (!fits) return false;
        depth += word == "(" ? 1 : (word == ")" ? -1 : 0);
        wants_operand = word != operand_mark && word != ")";
    }
    return depth == 0 && !wants_operand;
}

std::string with_marker(const std::string& text, const std::string& marker) {
    const Requirement requirement = Requirement::parse(text);
    const bool has_url = !requirement.url.empty();
    return fmt::format("{}{}; {}{}", trim(split_once(text, has_url ? " ;" : ";").first), has_url ? " " : "",
                       requirement.marker.empty() ? "" : "(" + requirement.marker + ") and ", marker);
}

bool is_specifier_set(std::string_view text) {
    return std::ranges::all_of(split(trim(text), ","), is_specifier);
}

Requirement Requirement::parse(std::string_view text) {
    const auto require = [whole = text](bool holds, std::string_view what) {
        if (!holds) {
            throw Malformed(fmt::format("`{}` is not a valid requirement: check its {}", whole, what));
        }
    };
    text = trim(text);
    Requirement requirement{.name = std::string(text.substr(0, text.find_first_of(" \t[(<>=!~;@")))};
    require(is_project_name(requirement.name), "name");
    text = trim(text.substr(requirement.name.size()));
    if (text.starts_with('[')) {
        const auto [extras, rest] = split_once(text.substr(1), "]");
        require(text.contains(']') && is_list_of(extras, is_project_name), "extras");
        requirement.extras = split(extras, ", \t");
        text = trim(text.substr(text.size() - rest.size()));
    }
    const bool has_url = text.starts_with('@');
    // A URL may hold a semicolon, so there the marker starts only after a space.
    const std::size_t url_end = has_url ? text.find_first_of(" \t", text.find_first_not_of("@ \t")) : 0;
    const std::string_view wanted = text.substr(0, text.find(';', url_end));
    const std::string_view marker = text.substr(std::min(wanted.size() + 1, text.size()));
    requirement.marker = trim(marker);
    require(wanted.size() == text.size() || is_marker(requirement.marker), "marker");
    std::string_view versions = trim(wanted);
    if (has_url) {
        requirement.url = trim(versions.substr(1));
        require(split(requirement.url).size() == 1, "URL");
        return requirement;
    }
    if (versions.starts_with('(') && versions.ends_with(')')) {
        versions = versions.substr(1, versions.size() - 2);
    }
    versions = trim(versions);
    if (versions.size() > 1 && versions.ends_with(',')) versions.remove_suffix(1);
    require(is_list_of(versions, is_specifier), "versions");
    requirement.specifiers = versions;
    return requirement;
}

}  // namespace relctl
