#include "cores/build.hpp"

#include "base/lists.hpp"
#include "base/progress.hpp"
#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "output/render.hpp"
#include "packaging/wheel_draft.hpp"
#include "release/assemble.hpp"
#include "release/placement.hpp"

namespace relctl {
namespace {

struct BuildFlags : RecipeFlags {
    bool in_place = false;
};

Report report_build(Release release, const BuiltCores& built) {
    const bool ends_with_cores = release.files.empty() && release.exit == Exit::ok;
    Report report = report_release(std::move(release));
    add_skipped_cells(built.plan, report);
    report.json["time"] = time_json(built.time);
    for (const BuiltCore& core : built.cores) {
        report.json["cores"].push_back({{"id", core.id},
                                        {"folder", core.folder.string()},
                                        {"cached", core.was_cached},
                                        {"seconds", core.seconds}});
        if (ends_with_cores) report.text += printable(core.folder.string()) + "\n";
    }
    return report;
}

Report build(const BuildFlags& flags) {
    const Plan plan = plan_of(flags);
    const BuildOptions options = options_of(flags);
    const std::vector<const BuildSpec*> cores = plan.select(flags.only);
    // Neither a missing project nor a wrong SOURCE_DATE_EPOCH should wait behind an hour of compiling.
    const bool runs_backend = std::ranges::any_of(cores, &BuildSpec::backend);
    if (flags.only.empty() || runs_backend) require_project(plan);
    if (flags.in_place && runs_backend) {
        throw Error(Exit::usage, "--in-place is for cores that have a `dest`, and a backend's have none",
                    "use `pip install --no-build-isolation -e .` instead");
    }
    release_time();

    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    const BuiltCores built = build_cores(plan, plan_options_of(flags), cores, options, engines);
    for (const std::string& line : split_lines(time_text(built.time))) say(line);

    const std::optional<FileLock> reading = lock_cores(options.cores);
    const Strings only = flags.only.empty() ? Strings() : map_each(built.cores, std::mem_fn(&BuiltCore::id));
    Release release;
    if (const std::optional<GatedCores> gated = GatedCores::gate(built.plan, options, only, release)) {
        if (flags.only.empty()) assemble(built.plan, *gated, options, engines, release);
        if (flags.in_place) place_in_sources(built.plan, *gated);
    }
    return report_build(std::move(release), built);
}

}  // namespace

Subcommand build_command() {
    const auto flags = std::make_shared<BuildFlags>();
    return {.name = "build",
            .summary = "Build every core, then assemble and check the wheels",
            .example = "--recipe release.yaml",
            .reports_findings = true,
            .flags = joined(flags->for_releasing(),
                            {{"--core", &flags->only, "TAG",
                              "Only these cores, and no wheel: a tag, an id, a glob, or python=3.12,cuda=13"},
                             {.names = "--archs",
                              .target = &flags->archs,
                              .value_name = "LIST",
                              .help = "Try another arch list; assemble refuses such a core",
                              .needs = "--core"},
                             {.names = "--in-place",
                              .target = &flags->in_place,
                              .help = "Copy the cores into the package's sources",
                              .needs = "--core"}}),
            .run = [flags] { return build(*flags); }};
}

}  // namespace relctl
