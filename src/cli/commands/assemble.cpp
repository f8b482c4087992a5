#include "release/assemble.hpp"

#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "cores/built_tags.hpp"
#include "output/render.hpp"

namespace relctl {
namespace {

Report gate_and_assemble(const RecipeFlags& flags) {
    const Plan stated = plan_of(flags);
    require_project(stated);
    if (stated.wheels.empty()) return {.text = "this part has no wheels\n"};
    const FileLock using_cache = use_cache();
    const BuildOptions options = options_of(flags);
    Engines engines(flags.engine);
    const std::optional<FileLock> reading = lock_cores(options.cores);
    const Plan plan = plan_by_built_tags(stated, plan_options_of(flags), options.cores).value_or(stated);
    Release release;
    if (const std::optional<GatedCores> gated = GatedCores::gate(plan, options, {}, release))
        assemble(plan, *gated, options, engines, release);
    Report report = report_release(std::move(release));
    add_skipped_cells(plan, report);
    return report;
}

}  // namespace

Subcommand assemble_command() {
    const auto flags = std::make_shared<RecipeFlags>();
    return {
        .name = "assemble",
        .summary = "Make and check the wheels from cores built earlier",
        .example = "--cores cores --out dist",
        .reports_findings = true,
        .flags = joined(flags->for_releasing(),
                        {{"--part", &flags->part, "K/N",
                          "Only part K of N of the torch versions, so that N machines share the trials"}}),
        .run = [flags] { return gate_and_assemble(*flags); }};
}

}  // namespace relctl
