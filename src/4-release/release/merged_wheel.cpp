#include "release/merged_wheel.hpp"

#include <ranges>

#include "base/lists.hpp"
#include "merge/metadata.hpp"
#include "packaging/requirement.hpp"
#include "release/requirements.hpp"
#include "release/wheel_shape.hpp"

namespace relctl {
namespace {

BuildDraft describe_build(WheelDraft draft, const WheelContents& contents, const Plan& plan) {
    BuildDraft build{.draft = std::move(draft), .entry = {.cores = contents.spec.cores}};
    const Strings stated = map_each(contents.requirements, [](const std::string& text) {
        return std::string(trim(split_once(text, ";").first));
    });
    for (const GatedCore* core : contents.cores) {
        const BuildSpec& spec = *core->spec;
        if (spec.environment.torch) build.entry.torch = spec.environment.torch->version.first(2).text();
        if (spec.cuda) build.entry.cuda = spec.cuda->version.text();
        if (spec.cell.contains("cuda")) build.entry.cuda = spec.cell.at("cuda");
        for (const MemberFacts& member : core->members) build.known.push_back(&member);
        append(build.brought_by_torch, brought_by_torch(*core));
        for (const std::string& text : derived_requirements(*core, plan)) {
            if (text.starts_with("torch==") && text.contains(".dev") &&
                std::ranges::contains(plan.recipe.wheel.merge, "torch")) {
                throw Error(Exit::usage,
                            fmt::format("{} needs {}, and a merged wheel takes any torch of that release",
                                        spec.id, text),
                            "release a nightly of torch by itself, with --only and --trim");
            }
            if (Requirement::parse(text).name != "torch" && !std::ranges::contains(stated, text))
                build.entry.left_to_torch.push_back(text);
        }
    }
    return build;
}

}  // namespace

MergedDraft merged_wheel(std::vector<WheelDraft> drafts, const Plan& plan, const WheelContents& wheel,
                         Engines& engines, const fs::path& scratch) {
    drop_local_versions(drafts);
    std::vector<BuildDraft> builds;
    for (auto&& [draft, contents] : std::views::zip(drafts, wheel.builds)) {
        shape_wheel(draft, plan, contents);
        builds.push_back(describe_build(std::move(draft), contents, plan));
    }
    return merge_builds(std::move(builds), engines, plan.lock.get(), scratch);
}

}  // namespace relctl
