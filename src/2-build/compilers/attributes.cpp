#include "compilers/attributes.hpp"

#include <array>
#include <map>

#include "compilers/c_tokens.hpp"

namespace relctl {
namespace {

// A declaration's position is that of its name, and its attributes may stand before that.
constexpr std::uint64_t lines_before_name = 3;

constexpr std::array<std::pair<const char*, const char*>, 2> inlining_attributes{
    {{"((always_inline))", "((hot          ))"}, {"((__always_inline__))", "((__hot__          ))"}}};

// Each shows in the device code or in the unoptimised PTX, or has no effect on the code.
bool is_common_attribute(std::string_view name) {
    static const Strings names = split(
        "gnu host device global shared constant managed device_builtin cudart_builtin always_inline noinline "
        "launch_bounds grid_constant aligned visibility nothrow leaf abi_tag no_unique_address nodiscard "
        "warn_unused_result unused maybe_unused deprecated fallthrough");
    return std::ranges::contains(names, trim(name, "_"));
}

bool is_for_declarations(std::string_view name) {
    static const Strings names = split(
        "const pure noreturn nonnull returns_nonnull malloc alloc_size alloc_align assume_aligned format "
        "weak used "
        "packed may_alias mode vector_size gnu_inline artificial externally_visible flatten nv_pure "
        "inline_hint "
        "maxnreg local_maxnreg cluster_dims block_size device_builtin_texture_type "
        "device_builtin_surface_type");
    return std::ranges::contains(names, trim(name, "_"));
}

bool is_known_pragma(std::string_view line) {
    static const Strings starts{"unroll", "GCC diagnostic",        "GCC visibility",    "nv_diag",
                                "diag_",  "nv_exec_check_disable", "hd_warning_disable"};
    return std::ranges::any_of(
        starts, [&](const std::string& start) { return line.starts_with("#pragma " + start); });
}

Strings rare_attributes_in(std::string_view text) {
    Strings names;
    CTokens tokens(text);
    int depth = 0;  // Within an attribute list. Names stand at depth 2, and their arguments deeper.
    for (std::string_view last, token = tokens.next(); !token.empty(); last = token, token = tokens.next()) {
        if (token.starts_with("#pragma") && !is_known_pragma(token)) names.emplace_back(token);
        if (depth == 0) {
            if (token == "(" && last.starts_with("__attribute")) depth = 1;
            if (token == "[" && last == "[") depth = 2;
        } else if (token == "(" || token == "[") {
            ++depth;
        } else if (token == ")" || token == "]") {
            --depth;
        } else if (depth == 2 && is_c_name(token) && !is_common_attribute(token)) {
            names.emplace_back(token);
        }
    }
    return names;
}

}  // namespace

std::expected<std::string, std::string> text_with_rare_attributes(
    std::string_view text, const std::vector<SourceLines>& declarations) {
    // A line comes in several pieces where a system header's macro is used in it.
    std::map<std::string_view, std::multimap<std::uint64_t, std::string_view>> lines_by_file;
    for (const SourceLines& each : declarations) lines_by_file[each.file];
    for (const TextPart& part : parts_of(text)) {
        const auto file = lines_by_file.find(part.marker.file);
        if (file == lines_by_file.end()) continue;
        std::uint64_t number = part.marker.line;
        for_each_line(part.text.substr(part.text.find('\n') + 1), [&](std::string_view line) {
            if (!trim(line).empty()) file->second.emplace(number, trim(line));
            ++number;
        });
    }
    std::string found;
    for (const SourceLines& each : declarations) {
        const auto& lines = lines_by_file.at(each.file);
        std::string declaration;
        for (auto line = lines.lower_bound(each.first - std::min(each.first, lines_before_name));
             line != lines.end() && line->first <= each.last; ++line)
            declaration.append(line->second) += '\n';
        const Strings names = rare_attributes_in(declaration);
        if (const auto name = std::ranges::find_if_not(names, is_for_declarations); name != names.end())
            return std::unexpected(*name);
        if (!names.empty()) found += declaration;
    }
    return found;
}

std::string without_forced_inlining(std::string_view text) {
    std::string changed(text);
    for (const auto& [forced, other] : inlining_attributes) changed = replace_all(changed, forced, other);
    return changed;
}

std::string with_forced_inlining(std::string_view messages) {
    std::string changed(messages);
    for (const auto& [forced, other] : inlining_attributes) changed = replace_all(changed, other, forced);
    return changed;
}

}  // namespace relctl
