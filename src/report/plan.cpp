#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cuda/catalog.hpp"
#include "recipe/keys.hpp"
#include "recipe/values.hpp"
#include "report/commands.hpp"
#include "report/layout.hpp"

namespace relctl {
namespace {

Json dialects_of(const ArchList& archs) {
    Json spellings = Json::object();
    for (const Dialect dialect : all_dialects) {
        const std::optional<std::string> text = format_archs(archs, dialect);
        spellings[lower(dialect_name(dialect))] = text ? Json(*text) : Json();
    }
    return spellings;
}

Json core_json(const CorePlan& core, const CudaTables& tables) {
    Json result = settings_of(core);
    result.update({{"id", core.id},
                   {"required", core.required},
                   {"targets", target_names(core.archs().targets())},
                   {"image", core.image.empty() ? Json() : Json(core.image)},
                   {"cuda", core.cuda.empty() ? Json() : Json(core.cuda.text())},
                   {"archs", dialects_of(core.archs())},
                   {"gpus", Json::object()}});
    for (const Gpu& gpu : core.cuda.empty() ? std::vector<Gpu>() : core.promise.gpus) {
        result["gpus"][capability_text(gpu.capability)] =
            fit_json(fit_gpu(predicted_subject(core).groups, gpu, tables));
    }
    return result;
}

std::string core_text(const CorePlan& core, const CudaTables& tables) {
    Table rows;
    const auto add = [&](const std::string& label, const std::string& value) {
        if (!value.empty()) rows.push_back({label, value});
    };
    add("builder", core.image.empty()
                       ? "built-in" + (core.packages.empty() ? "" : ", with " + join(core.packages))
                       : core.image);
    add("python", core.python);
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
    add("GPU code", core.compile.compress ? "compressed for size" : "");
    add("device link", core.compile.lto ? "with LTO" : (core.compile.rdc ? "yes" : ""));
    if (core.command) {
        add("command", script_of(core.command->command));
        add("outputs", join(core.command->outputs, " "));
    }
    add("in the wheel", join_path(core.dest, core.library));
    for (const Gpu& gpu : core.cuda.empty() ? std::vector<Gpu>() : core.promise.gpus) {
        const GpuFit fit = fit_gpu(predicted_subject(core).groups, gpu, tables);
        add(gpu_title(gpu), fit.runs() ? fit_text(fit) : "left to another core");
    }
    return fmt::format("{}: {}, {}, {}\n{}\n", core.id,
                       core.cuda.empty() ? "CPU" : "CUDA " + core.cuda.text(), core.machine,
                       core.required ? "required" : "optional", format_table(rows));
}

}  // namespace

Report report_plan(const Plan& plan) {
    const Recipe& recipe = plan.recipe;
    Report report;
    report.json = {{"recipe", recipe.file.string()},
                   {"source", recipe.source.string()},
                   {"policy", recipe.policy.policy()},
                   {"index", recipe.index == Index::pypi ? "pypi" : "other"},
                   {"sdist", recipe.wheel.sdist},
                   {"warnings", Json::array()},
                   {"support",
                    {{"gpus", map_each(recipe.support.gpus.value_or(std::vector<Gpu>()),
                                       [](const Gpu& gpu) { return capability_text(gpu.capability); })},
                     {"driver", recipe.support.driver ? Json(*recipe.support.driver) : Json()}}},
                   {"limits",
                    {{"core", recipe.core_limit ? Json(*recipe.core_limit) : Json()},
                     {"wheel", recipe.wheel_limit ? Json(*recipe.wheel_limit) : Json()}}}};
    for (const CorePlan& core : plan.cores) {
        report.text += core_text(core, recipe.tables);
        // It is no error, since the plan does not know the engine.
        if (const std::optional<std::string> lack = builder_lack(core)) {
            const std::string warning = *lack + "; name an `image`, or build with --engine host";
            warn(warning);
            report.json["warnings"].push_back(warning);
        }
        report.json["cores"].push_back(core_json(core, recipe.tables));
        report.json["matrix"]["include"].push_back(
            {{"core", core.id},
             {"machine", core.machine},
             {"runner", core.machine == "aarch64" ? "ubuntu-24.04-arm" : "ubuntu-24.04"}});
    }
    for (const WheelPlan& wheel : plan.wheels) {
        report.text += fmt::format("wheel {}: {}\n", printable(wheel.name.file_name()),
                                   wheel.cores.empty() ? "no cores" : join(wheel.cores));
        report.json["wheels"].push_back({{"variant", wheel.variant},
                                         {"python", wheel.python},
                                         {"platform", wheel.name.platforms.at(0)},
                                         {"filename", wheel.name.file_name()},
                                         {"cores", wheel.cores}});
    }
    if (recipe.wheel.sdist) report.text += "sdist: no cores\n";
    return report;
}

}  // namespace relctl
