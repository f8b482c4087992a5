#include <fmt/format.h>
#include <regex>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "wheel/metadata.hpp"
#include "wheel/names.hpp"

namespace relctl {
namespace {

bool is_specifier(std::string_view text) {
    text = trim(text);
    const std::string relation(text.substr(0, text.find_first_not_of("<>=!~")));
    std::string_view version = trim(text.substr(relation.size()));
    if (relation == "===") return !version.empty() && !contains(version, " ");
    const bool is_equality = relation == "==" || relation == "!=";
    if (is_equality && version.ends_with(".*")) version.remove_suffix(2);
    const std::optional<std::string> normal = normal_version(version);
    if (!normal || (!is_equality && contains(*normal, "+"))) return false;
    return relation == "~=" ? contains(*normal, ".")
                            : is_equality || has(Strings{"<", "<=", ">", ">="}, relation);
}

// Reduces each comparison to a mark, then checks what joins them.
bool is_marker(const std::string& marker) {
    static const std::string value =
        R"((?:'[^']*'|"[^"]*"|python_(?:full_)?version|os[._]name|sys[._]platform|extras?|dependency_groups|)"
        R"(platform[._](?:release|system|version|machine|python_implementation)|python_implementation|implementation_(?:name|version)))";
    static const std::regex comparison(value + R"(\s*(?:===|[=!~<>]=|<|>|not\s+in|in)\s*)" + value);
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
        const auto [extras, rest] = cut(text.substr(1), "]");
        require(contains(text, "]") && std::ranges::all_of(split(extras, ", \t"), is_project_name), "extras");
        text = trim(text.substr(text.size() - rest.size()));
    }
    const bool has_url = text.starts_with('@');
    const auto [wanted, marker] = cut(text, has_url ? " ;" : ";");
    requirement.marker = trim(marker);
    require(wanted.size() == text.size() || is_marker(requirement.marker), "marker");
    std::string_view versions = trim(wanted);
    if (has_url) {
        requirement.url = trim(versions.substr(1));
        require(!requirement.url.empty(), "URL");
        return requirement;
    }
    if (versions.starts_with('(') && versions.ends_with(')')) {
        versions = versions.substr(1, versions.size() - 2);
    }
    require(is_specifier_set(versions), "versions");
    return requirement;
}

}  // namespace relctl
