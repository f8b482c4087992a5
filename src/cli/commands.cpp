#include "cli/commands.hpp"

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "config/embedded.hpp"
#include "release/assemble.hpp"
#include "release/placement.hpp"
#include "report/commands.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

Plan plan_of(const RecipeFlags& flags) {
    if (!flags.machine.empty()) require_known_machine(flags.machine);
    return load_plan(flags.recipe,
                     {.machine = flags.machine, .trial_archs = flags.archs, .trial_cores = flags.only});
}

// Those that `build` needs again, to work on the same release.
std::string flags_to_repeat(const RecipeFlags& flags) {
    const RecipeFlags usual;
    std::string text;
    const auto add = [&](const std::string& flag, const std::string& value, const std::string& usual_value) {
        if (value != usual_value) text += " " + flag + " " + shell_quote(value);
    };
    add("--recipe", flags.recipe, usual.recipe);
    add("--cores", flags.cores, usual.cores);
    add("--machine", flags.machine, usual.machine);
    add("--engine", flags.engine, usual.engine);
    for (const std::string& home : flags.cuda_homes) add("--cuda-home", home, "");
    return text;
}

BuildOptions options_of(const RecipeFlags& flags) {
    if (!flags.cuda_homes.empty() && flags.engine != "host") {
        throw Error(Exit::usage, "--cuda-home names a toolkit of this machine", "pass --engine host with it");
    }
    for (const std::string& folder : {flags.out, flags.cores}) {
        if (fs::exists(folder) && !fs::is_directory(folder)) {
            throw Error(Exit::usage, folder + " is not a folder", "name another");
        }
    }
    if (!flags.cores.empty() && flags.out != "." && is_within(flags.cores, flags.out)) {
        throw Error(Exit::usage, "--cores lies in --out, which is only for files that can be uploaded",
                    "put the cores elsewhere");
    }
    return {.cores = flags.cores.empty() ? fs::path(flags.recipe).parent_path() / ".relctl/cores"
                                         : fs::path(flags.cores).remove_trailing_separator(),
            .out = flags.out,
            .jobs = flags.jobs != 0 ? flags.jobs : default_jobs(),
            .use_cache = !flags.no_cache,
            .cuda_homes = map_each(flags.cuda_homes,
                                   [](const std::string& home) { return fs::absolute(home).string(); }),
            .flags = flags_to_repeat(flags)};
}

// Gates the cores, and goes on to the wheels unless only some cores were asked for.
Release finish(const Plan& plan, const RecipeFlags& flags, const BuildOptions& options, Engines& engines) {
    std::optional<FileLock> reading;
    if (fs::is_directory(options.cores)) {
        reading.emplace(options.cores, FileLock::Kind::shared, "another run that is writing a core");
    }
    Release release;
    const std::optional<GatedCores> cores = GatedCores::gate(plan, options, flags.only, release);
    if (!cores) return release;
    if (flags.only.empty()) assemble(plan, *cores, options, engines, release);
    if (flags.in_place) place_in_sources(plan, *cores);
    return release;
}

}  // namespace

Report plan_command(const RecipeFlags& flags) { return report_plan(plan_of(flags)); }

Report build_command(const RecipeFlags& flags) {
    const Plan plan = plan_of(flags);
    const BuildOptions options = options_of(flags);
    const std::vector<const CorePlan*> cores = plan.select(flags.only);
    if (flags.only.empty()) require_project(plan);
    release_time();
    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    const std::vector<BuiltCore> built = build_cores(plan, cores, options, engines);
    return report_release(finish(plan, flags, options, engines), built);
}

Report assemble_command(const RecipeFlags& flags) {
    const Plan plan = plan_of(flags);
    require_project(plan);
    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    return report_release(finish(plan, flags, options_of(flags), engines));
}

Report tune_command(const RecipeFlags& flags) {
    const Plan plan = plan_of(flags);
    const FileLock using_cache = use_cache();
    Engines engines(flags.engine);
    return report_advice(tune_cores(plan, flags.only, options_of(flags), engines));
}

Report check_command(const CheckOptions& options) { return report_check(check_artifacts(options)); }

Report inspect_command(const Strings& paths) {
    return report_inspection(check_artifacts({.paths = paths, .index = "other", .every_kernel = true}));
}

Report repair_command(const RepairOptions& options) {
    const FileLock using_cache = use_cache();
    return report_release(repair_wheels(options));
}

Report verify_command(VerifyOptions options) {
    if (options.recipe.empty() && fs::exists(RecipeFlags().recipe)) options.recipe = RecipeFlags().recipe;
    const FileLock using_cache = use_cache();
    return report_verification(verify_wheel(options));
}

Report init_command(const InitOptions& options) { return report_written(initialise(options)); }

Report doctor_command(const Strings& cuda_homes) { return report_diagnosis(diagnose(cuda_homes)); }

Report cache_command(const CacheFlags& flags) {
    const PruneOptions options{
        .toolchains_too = flags.all,
        .unused_days = flags.unused_days,
        .max_size = flags.max_size.empty() ? std::nullopt : std::optional(parse_size(flags.max_size))};
    if (flags.action != "prune" && (flags.all || options.unused_days || options.max_size)) {
        throw Error(Exit::usage, "those flags are for pruning", "run `relctl cache prune` with them");
    }
    const std::optional<std::uint64_t> freed =
        flags.action == "prune" ? std::optional(prune_cache(options)) : std::nullopt;
    return report_cache(cache_usage(), freed);
}

Report schema_command() {
    const std::string text(embedded_files().at("recipes/schema.json"));
    return {.text = text, .json = {{"recipe_schema", Json::parse(text)}}};
}

}  // namespace relctl
