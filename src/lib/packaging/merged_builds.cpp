#include "packaging/merged_builds.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/version.hpp"
#include "packaging/requirement.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MergedBuild, id, cores, python_tag, abi_tag, torch, cuda, left_to_torch,
                                   files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildDifference, what, copies, extra_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MergedBuilds, axes, builds, picker, kernel_libraries, differences)

namespace {

constexpr int merged_builds_format = 1;

// Its texts become requirements and headers.
void require_sound_build(const MergedBuild& build, const MergedBuilds& merged) {
    const bool has_torch = build.torch.empty() ? !merged.differ_in("torch") : !!Version::parse(build.torch);
    const bool has_cuda =
        build.cuda.empty() ? !merged.differ_in("cuda") : build.cuda == "none" || Version::parse(build.cuda);
    if (!is_word(build.id, "._-") || !is_word(build.python_tag) || !is_word(build.abi_tag) || !has_torch ||
        !has_cuda || std::ranges::count(merged.builds, build.id, &MergedBuild::id) > 1 ||
        std::ranges::any_of(build.left_to_torch, has_control_character))
        throw Malformed(fmt::format("its entry for `{}` is damaged", build.id));
    for (const std::string& text : build.left_to_torch) std::ignore = Requirement::parse(text);
}

}  // namespace

bool MergedBuilds::differ_in(std::string_view axis) const { return std::ranges::contains(axes, axis); }

std::string format_merged_builds(const MergedBuilds& merged) {
    Json document = merged;
    document["format"] = merged_builds_format;
    return to_text(document);
}

MergedBuilds parse_merged_builds(std::string_view text) {
    constexpr std::size_t most_builds = 1024;
    const Json document = parse_json_object(text);
    require_format(document, merged_builds_format);
    MergedBuilds merged;
    try {
        document.get_to(merged);
    } catch (const Json::exception& error) {
        throw Malformed(split_once(error.what(), "] ").second);
    }
    if (merged.builds.empty()) throw Malformed("it lists no build");
    if (merged.builds.size() > most_builds)
        throw PastLimit("it lists " + counted(merged.builds.size(), "build"), std::to_string(most_builds));
    for (const MergedBuild& build : merged.builds) require_sound_build(build, merged);
    return merged;
}

}  // namespace relctl
