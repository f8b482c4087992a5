#include "cores/build.hpp"

#include "base/interrupt.hpp"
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
    std::optional<std::string> shard;
    std::string save_stages;
    Strings load_stages;
    std::optional<std::string> time_limit;
    Strings remotes;
};

// The rest of the time is for stopping the builds and saving their stages.
void keep_to(int limit_seconds) {
    constexpr int most_seconds_to_stop = 300;
    interrupt_after(static_cast<unsigned>(
        std::max(1, limit_seconds - std::clamp(limit_seconds / 10, 1, most_seconds_to_stop))));
}

BuildOptions build_options_of(const BuildFlags& flags) {
    BuildOptions options = options_of(flags);
    if (flags.shard) options.shard = parse_flag("--shard", *flags.shard, Share::parse);
    options.stages_to_load = flags.load_stages;
    options.stages_to_save = flags.save_stages;
    options.has_time_limit = flags.time_limit.has_value();
    options.servers = flags.remotes;
    options.compares_torches = join(flags.cells).contains("torch");
    if (flags.shard && (flags.in_place || flags.save_stages.empty())) {
        throw Error(Exit::usage, "a shard leaves no core, but only a file of stages",
                    flags.in_place ? "leave out --in-place" : "name that file with --save-stages");
    }
    return options;
}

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
    if (flags.time_limit) keep_to(parse_flag("--time-limit", *flags.time_limit, parse_duration));
    const PlanOptions plan_options = plan_options_of(flags);
    const Plan plan = load_plan(flags.recipe, plan_options);
    const BuildOptions options = build_options_of(flags);
    std::vector<const BuildSpec*> cores = plan.select(flags.only);
    if (flags.only.empty()) {
        // Those that are missing or stale should not wait behind the new ones.
        Release stored;
        if (!plan.stored.empty() && !options.shard && !GatedCores::gate(plan, options, plan.stored, stored))
            return report_release(std::move(stored));
        std::erase_if(cores,
                      [&](const BuildSpec* core) { return std::ranges::contains(plan.stored, core->id); });
    }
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
    const BuiltCores built = build_cores(plan, plan_options, cores, options, engines);
    for (const std::string& line : split_lines(time_text(built.time))) say(line);
    if (options.shard) {
        return {.text = printable(flags.save_stages) + "\n",
                .json = {{"shard", options.shard->text()},
                         {"stages", flags.save_stages},
                         {"time", time_json(built.time)}}};
    }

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
            .summary = "Compile every build, then make, check and try the wheels",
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
                              .needs = "--core"},
                             {"--shard", &flags->shard, "K/N",
                              "Compile only part K of N of the kernels, and make no core or wheel"},
                             {"--save-stages", &flags->save_stages, "FILE",
                              "Save the stages, also after a failure or a time limit"},
                             {"--load-stages", &flags->load_stages, "PATH",
                              "Start from saved stages: a file, or a folder of them"},
                             {"--time-limit", &flags->time_limit, "DURATION",
                              "End within this, such as 5h; exit 6 if there is more to do"},
                             {"--remote", &flags->remotes, "ADDRESS",
                              "Run stages on a Remote Execution server: grpc://, grpcs:// or unix:"}}),
            .run = [flags] { return build(*flags); }};
}

}  // namespace relctl
