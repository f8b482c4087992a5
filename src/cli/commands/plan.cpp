#include <fmt/format.h>

#include "base/progress.hpp"
#include "check/completeness.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "compile/project_metadata.hpp"
#include "compile/sandbox.hpp"
#include "compile/step_graph.hpp"
#include "gpu/catalog.hpp"
#include "output/layout.hpp"
#include "output/pipeline.hpp"
#include "packaging/requirement.hpp"
#include "plan/merging.hpp"
#include "plan/wheel_name.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_cores_in_full = 4;

struct PlanFlags : RecipeFlags {
    bool verbose = false;
    std::string ci;
    bool cross_compiles = false;
    std::string tag;
};

Json dialects_of(const ArchList& archs) {
    Json spellings = Json::object();
    for (const Dialect dialect : all_dialects) {
        const std::optional<std::string> text = format_archs(archs, dialect);
        spellings[lower(dialect_name(dialect))] = text ? Json(*text) : Json();
    }
    return spellings;
}

std::string torch_text(const BuildSpec& core) {
    const std::optional<Torch>& torch = core.environment.torch;
    if (!torch) return {};
    return fmt::format(
        "{}{}, from {}", torch->version.text(),
        torch->build.cuda ? " for CUDA " + torch->build.cuda->text() : "",
        core.environment.torch_index.value_or(torch->build.is_on_pypi ? "PyPI" : "PyTorch's index"));
}

// Only an arch list says beforehand what a GPU will load.
std::vector<Gpu> predicted_gpus(const BuildSpec& core) {
    std::vector<Gpu> gpus = core.promise.gpus;
    std::erase_if(gpus, [&](const Gpu& gpu) { return !core.cuda || gpu.vendor() != Vendor::nvidia; });
    return gpus;
}

Json core_json(const BuildSpec& core, const CudaTables& tables) {
    Json result = settings_of(core);
    result.update({{"id", core.id},
                   {"cell", core.cell},
                   {"required", core.required},
                   {"targets", target_names(core.archs().targets())},
                   {"image", core.environment.image},
                   {"cuda", core.cuda ? Json(core.cuda->version.text()) : Json()},
                   {"archs", dialects_of(core.archs())},
                   {"gpus", Json::object()}});
    if (core.environment.torch) result["torch_build"] = torch_text(core);
    for (const Gpu& gpu : predicted_gpus(core)) {
        result["gpus"][gpu.id()] = fit_json(fit_gpu(predicted_binary(core).groups, gpu, tables));
    }
    return result;
}

std::string core_text(const BuildSpec& core, const CudaTables& tables) {
    Table rows;
    const auto add = [&](const std::string& label, const std::string& value) {
        if (!value.empty()) rows.push_back({label, value});
    };
    add("builder",
        core.environment.image.value_or("built-in" + (core.environment.packages.empty()
                                                          ? ""
                                                          : ", with " + join(core.environment.packages))));
    add("python", core.environment.python.value_or(""));
    add("torch", torch_text(core));
    for (const SourceGroup& group : core.groups) {
        add("targets", join(target_names(group.archs.targets()), " "));
        add("sources", join(group.sources, " "));
        add("defines", shell_join(group.defines));
        add("nvcc flags", shell_join(group.nvcc_flags));
        add("C++ flags", shell_join(group.cxx_flags));
    }
    const Json spellings = dialects_of(core.archs());
    for (const auto& [dialect, text] : spellings.items()) {
        add("as " + dialect, text.is_string() ? text.get<std::string>() : "");
    }
    add("GPU code", core.environment.compress ? "compressed for size" : "");
    if (const CompileSettings* compile = core.compiled()) {
        add("device link", compile->lto ? "with LTO" : (compile->rdc ? "yes" : ""));
    } else if (const CommandSettings* command = core.command()) {
        add("command", script_of(command->command));
        add("outputs", join(command->outputs, " "));
    }
    const auto assignments = [](const Environment& values) {
        return join(
            map_each(values, [](const auto& each) { return each.first + "=" + shell_quote(each.second); }),
            " ");
    };
    add("env", assignments(core.environment.env));
    add("pass_env", join(core.environment.passed.names, " "));
    if (core.backend() != nullptr) add("config_settings", assignments(core.backend()->config_settings));
    add("in the wheel", core.placement.library_path().value_or(core.placement.dest));
    for (const Gpu& gpu : predicted_gpus(core)) {
        const GpuFit fit = fit_gpu(predicted_binary(core).groups, gpu, tables);
        add(gpu_title(gpu), fit.runs() ? fit_text(fit) : "left to another core");
    }
    return fmt::format("{}: {}, {}, {}\n{}\n", core.id,
                       core.cuda ? "CUDA " + core.cuda->version.text() : "CPU", core.machine(),
                       core.required ? "required" : "optional", format_table(rows));
}

// The text is a shell script. It names the usual tools, as an image's own are known only once it is made.
void add_steps(const BuildSpec& core, Report& report) {
    Json& steps = report.json["cores"].back()["steps"];
    for (const Step& step : plan_steps(core, usual_toolchain(core), scratch_in_image)) {
        const std::string text = "# " + step.title +
                                 (step.after.empty() ? "" : ", after " + counted(step.after.size(), "step")) +
                                 "\n";
        for (const std::string& line : split_lines(text + export_all(step.variables) + step.script()))
            report.text += "    " + printable(line) + "\n";
        steps.push_back({{"name", step.name},
                         {"title", step.title},
                         {"after", step.after},
                         {"variables", step.variables},
                         {"script", step.script()}});
    }
    report.text += "\n";
}

// Those that are known before the binaries are.
Strings pins_of(const Plan& plan, const WheelSpec& wheel) {
    Strings pins;
    for (const WheelNeeds& needs : stated_needs(plan, wheel)) append(pins, needs.requirements);
    for (const std::string& id : wheel.merges("torch") ? Strings() : wheel.cores) {
        const BuildSpec& core = plan.core(id);
        const auto names_torch = [](const std::string& text) {
            return Requirement::parse(text).name == "torch";
        };
        if (core.environment.torch && core.placement.derives_requirements &&
            std::ranges::none_of(core.placement.requirements, names_torch) &&
            !matches_any(plan.recipe.wheel.drop_requires, "torch")) {
            pins.push_back("torch==" + core.environment.torch->version.first(2).text() + ".*");
        }
    }
    sort_unique(pins);
    return pins;
}

// The plan itself keeps its `*`, as the next build's version may be another.
WheelName as_last_built(const Plan& plan, const WheelSpec& wheel,
                        const std::optional<ProjectMetadata>& last) {
    WheelName name = wheel.name;
    if (last && name.project.starts_with('*')) name.project.replace(0, 1, escaped_name(last->name));
    if (last && name.version.starts_with('*') && normal_version(last->version))
        name.version =
            normal_version(version_with_variant(plan, last->version, wheel.variant)).value_or(name.version);
    return published_name(plan, wheel, name);
}

bool derives_pins(const BuildSpec& core) {
    return core.placement.derives_requirements && (core.cuda || core.environment.torch);
}

void add_wheels(const Plan& plan, Report& report) {
    const std::optional<ProjectMetadata> last = remembered_metadata(plan.recipe);
    Table table{{"wheel", "cores", "pins", "targets"}};
    for (const WheelSpec& wheel : plan.wheels) {
        std::vector<Target> targets;
        for (const std::string& id : wheel.cores) append(targets, shipped_targets(plan.core(id).archs()));
        sort_unique(targets);
        const Strings pins = pins_of(plan, wheel);
        const std::string name = published_name(plan, wheel, wheel.name).file_name();
        const bool gets_more = std::ranges::any_of(
            wheel.cores, [&](const std::string& id) { return derives_pins(plan.core(id)); });
        table.push_back({as_last_built(plan, wheel, last).file_name(),
                         wheel.builds.empty() ? join(wheel.cores, " ")
                                              : counted(wheel.builds.size(), "build") + ", merged",
                         pins.empty() && gets_more ? "known after the build" : join(pins, " "),
                         join(target_names(targets), " ")});
        for (std::string& text : table.back()) text = text.empty() ? "none" : text;
        report.json["wheels"].push_back({{"variant", wheel.variant.value_or("")},
                                         {"python", wheel.python.value_or("")},
                                         {"platform", wheel.name.platforms.at(0)},
                                         {"filename", name},
                                         {"cell", wheel.cell},
                                         {"index", index_name(wheel.index)},
                                         {"pins", pins},
                                         {"targets", target_names(targets)},
                                         {"cores", wheel.cores}});
    }
    report.text += format_table(table, "") + "\n" + counted(plan.wheels.size(), "wheel") +
                   (plan.recipe.wheel.sdist ? " and an sdist" : "") + ", from " +
                   counted(plan.cores.size(), "build") + ".";
    report.text += std::ranges::any_of(plan.cores, derives_pins)
                       ? " The build may add pins, such as for NVIDIA's libraries.\n"
                       : "\n";
    report.json["backend"] = last ? Json(*last) : Json();
    if (last) {
        Strings required = last->requirements;
        std::erase_if(required, [](const std::string& text) { return text.contains("extra =="); });
        report.text +=
            printable(fmt::format(
                "At the last build, the backend gave the name {} and the version {}, and required {}.",
                last->name, last->version, required.empty() ? "nothing" : join_some(required, 8))) +
            "\n";
    } else if (!plan.wheels.empty() &&
               (plan.wheels[0].name.project + plan.wheels[0].name.version).contains('*')) {
        report.text +=
            "A * stands for a name or version that is known only once the project's backend has run.\n";
    }
}

Report report_plan(const Plan& plan, const PlanFlags& flags) {
    const Recipe& recipe = plan.recipe;
    const bool verbose = flags.verbose;
    if (plan.project.version && !plan.project.extends_version)
        require_tag_of(*plan.project.version, flags.tag);
    const Runners runners = Runners::of(flags.ci, recipe.ci, flags.cross_compiles);
    Report report;
    report.json = {{"recipe", recipe.file.string()},
                   {"source", recipe.source.string()},
                   {"policy", recipe.policy.policy()},
                   {"index", index_name(recipe.index)},
                   {"sdist", recipe.wheel.sdist.has_value()},
                   {"warnings", Json::array()},
                   {"support",
                    {{"gpus", map_each(recipe.support.gpus.value_or(std::vector<Gpu>()),
                                       [](const Gpu& gpu) { return gpu.id(); })},
                     {"driver", recipe.support.driver}}},
                   {"limits", {{"core", recipe.limits.core}, {"wheel", recipe.limits.wheel}}}};
    for (const BuildSpec& core : plan.cores) {
        if (verbose || (!recipe.matrix && plan.cores.size() <= most_cores_in_full))
            report.text += core_text(core, recipe.tables);
        // It is no error, since the plan does not know the engine.
        if (const std::optional<std::string> lack = why_builder_cannot(core)) {
            const std::string warning = *lack + "; name an `image`, or build with --engine host";
            warn(warning);
            report.json["warnings"].push_back(warning);
        }
        report.json["cores"].push_back(core_json(core, recipe.tables));
        if (verbose) add_steps(core, report);
        report.json["matrix"]["include"].push_back(
            {{"core", core.id}, {"machine", core.machine()}, {"runner", runners.label_for(core.machine())}});
    }
    add_wheels(plan, report);
    add_skipped_cells(plan, report);
    add_pipeline(pipeline_of(plan, runners), !flags.ci.empty(), report);
    return report;
}

}  // namespace

Subcommand plan_command() {
    const auto flags = std::make_shared<PlanFlags>();
    return {
        .name = "plan",
        .summary = "Show what build would do",
        .example = "--format json",
        .flags = joined(
            flags->for_planning(),
            {{"-v,--verbose", &flags->verbose, "", "Also show each core, and each step's commands"},
             {.names = "--ci",
              .target = &flags->ci,
              .help = "Also show the pipeline's jobs, on that service's runners",
              .choices = {"github", "gitlab"}},
             {"--cross", &flags->cross_compiles, "", "Give every job the runner for x86_64"},
             {"--tag", &flags->tag, "TAG", "Exit 1 unless the project's version is that of this git tag"}}),
        .run = [flags] { return report_plan(plan_of(*flags), *flags); }};
}

}  // namespace relctl
