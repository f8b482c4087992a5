#include "commands/recipe_flags.hpp"

#include <fmt/chrono.h>

#include "base/host.hpp"
#include "base/paths.hpp"
#include "output/layout.hpp"
#include "packaging/wheel_draft.hpp"
#include "release/manifest.hpp"

namespace relctl {
namespace {

fs::path cores_folder(const RecipeFlags& flags) {
    return flags.cores.empty() ? fs::path(flags.recipe).parent_path() / ".relctl/cores"
                               : fs::path(flags.cores).remove_trailing_separator();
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
    add("--machine", flags.machine.value_or(""), "");
    add("--engine", flags.engine, usual.engine);
    for (const std::string& home : flags.cuda_homes) add("--cuda-home", home, "");
    for (const std::string& cells : flags.cells) add("--only", cells, "");
    if (flags.trims) text += " --trim";
    return text;
}

}  // namespace

std::vector<Flag> RecipeFlags::for_planning() {
    return {
        {.names = "--recipe",
         .target = &recipe,
         .value_name = "FILE",
         .help = "The recipe",
         .shows_default = true},
        {"--machine", &machine, "NAME", "Only the cores and wheels for this architecture, such as aarch64"},
        {"--sample", &is_sample, "",
         "Only the first and the last wheel of each architecture, as for a pull request"},
        {"--only", &cells, "AXIS=VALUE", "Only the wheels of these cells, such as python=3.12,torch=2.14"},
        {"--trim", &trims, "", "With --only, a merged wheel holds no other builds"},
        {"--nightly", &is_nightly, "", "Add today's date to the version, as in 1.1.dev20270131"},
        {.names = "--revision",
         .target = &revision,
         .value_name = "N",
         .help = "Release this version again, with this build tag or, for PyPI, as .postN",
         .range = {{0, 9999}}}};
}

std::vector<Flag> RecipeFlags::for_building() {
    return joined(
        for_planning(),
        {engine_flag(engine),
         {.names = "-j,--jobs",
          .target = &jobs,
          .value_name = "N",
          .help = "How many compilers run at once; default: what the machine can hold",
          .range = {{1, 4096}}},
         {"--cuda-home", &cuda_homes, "DIR", "A toolkit for --engine host; repeat it for each CUDA"}});
}

std::vector<Flag> RecipeFlags::for_releasing() {
    return joined(
        for_building(),
        {{.names = "--out",
          .target = &out,
          .value_name = "DIR",
          .help = "The folder for the wheels that pass",
          .shows_default = true},
         {"--cores", &cores, "DIR", "The folder for the cores; default: .relctl/cores beside the recipe"},
         {"--no-cache", &no_cache, "", "Ignore earlier results; toolchains are kept"},
         {"--no-test", &no_test, "", "Do not install, import and test the wheels"},
         find_links_flag(find_links)});
}

Flag engine_flag(std::string& engine) {
    return {.names = "--engine",
            .target = &engine,
            .help = "auto tries docker, podman, then bwrap; host is for a job in a manylinux image",
            .choices = {"auto", "docker", "podman", "bwrap", "host"}};
}

Flag find_links_flag(Strings& folders) {
    return {"--find-links", &folders, "DIR", "A folder with wheels of dependencies, beside the index"};
}

void require_folders(const Strings& find_links) {
    for (const std::string& folder : find_links) {
        if (!fs::is_directory(folder))
            throw Error(Exit::usage, folder + " is not a folder", "give --find-links a folder of wheels");
    }
}

PlanOptions plan_options_of(const RecipeFlags& flags) {
    if (flags.machine) require_known_machine(*flags.machine);
    PlanOptions options{.machine = flags.machine,
                        .trial_archs = flags.archs,
                        .trial_cores = flags.only,
                        .is_sample = flags.is_sample,
                        .only = flags.cells,
                        .trims_merged_wheels = flags.trims,
                        .part = flags.part.transform([](const std::string& text) {
                            return parse_flag("--part", text, Share::parse);
                        })};
    if (flags.is_nightly) {
        const std::time_t time = release_time_or_now();
        options.edition.nightly = fmt::format("{:%Y%m%d}", fmt::gmtime(time));
    }
    options.edition.revision = static_cast<unsigned>(flags.revision.value_or(0));
    if (flags.revision || flags.cells.empty() || flags.is_nightly) return options;
    if (const Plan plan = load_plan(flags.recipe, options); !plan.stored.empty())
        options.edition.revision = revision_after_manifest(plan, cores_folder(flags));
    return options;
}

Plan plan_of(const RecipeFlags& flags) { return load_plan(flags.recipe, plan_options_of(flags)); }

void add_skipped_cells(const Plan& plan, Report& report) {
    std::map<std::string, std::pair<std::size_t, Cell>> by_reason;
    report.json["skipped"] = Json::array();
    for (const auto& [cell, reason, cause] : plan.skipped) {
        auto& [count, shared] = by_reason[reason];
        shared = count++ == 0 ? cell : shared_values(shared, cell);
        if (plan.recipe.machines.size() < 2) shared.erase("machine");
        report.json["skipped"].push_back({{"cell", cell}, {"reason", reason}});
    }
    Table table{{"skipped", "with", "because"}};
    for (const auto& [reason, cells] : by_reason)
        table.push_back({counted(cells.first, "cell"), cell_text(cells.second), reason});
    if (!plan.skipped.empty()) report.text += "\n" + format_table(table, "");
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
    require_folders(flags.find_links);
    return {.cores = cores_folder(flags),
            .out = flags.out,
            .jobs = flags.jobs ? static_cast<unsigned>(*flags.jobs) : default_jobs(),
            .use_cache = !flags.no_cache,
            .skips_trial = flags.no_test,
            .find_links = flags.find_links,
            .cuda_homes = map_each(flags.cuda_homes,
                                   [](const std::string& home) { return fs::absolute(home).string(); }),
            .flags = flags_to_repeat(flags)};
}

}  // namespace relctl
