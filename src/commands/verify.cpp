#include "commands/verify.hpp"

#include <fmt/format.h>

#include "cache/cache.hpp"
#include "commands/recipe_flags.hpp"
#include "output/layout.hpp"
#include "verify/verify.hpp"

namespace relctl {
namespace {

std::string result_name(const Trial& trial) {
    return std::array{"passed", "failed", "not applicable", "not tested"}.at(
        static_cast<std::size_t>(trial.result));
}

Json trial_json(const Trial& trial) {
    return {{"result", result_name(trial)}, {"detail", trial.detail}, {"seconds", trial.seconds}};
}

std::string trial_text(const Trial& trial) {
    return result_name(trial) + (trial.seconds > 0 ? fmt::format(" in {:.2f} s", trial.seconds) : "") +
           (trial.detail.empty() ? "" : " (" + trial.detail + ")");
}

Report report_verification(Verification verification) {
    const Driver& driver = verification.driver;
    Report report{.verdicts = {std::move(verification.verdict)},
                  .findings = std::move(verification.findings)};
    report.exit = exit_of(report);
    const Json gpu = driver.devices.empty()
                         ? Json()
                         : Json{{"name", driver.devices[0].name},
                                {"capability", capability_text(driver.devices[0].capability)}};
    report.json = {{"gpu", gpu},
                   {"driver", driver.version.empty() ? Json() : Json(driver.version)},
                   {"versions", verification.versions},
                   {"tested_gpus", verification.tested_gpus},
                   {"untested_gpus", verification.untested_gpus},
                   {"cores", Json::array()}};
    Table machine{{"GPU", driver.devices.empty() ? "none, so no GPU code was run" : driver.devices[0].name},
                  {"driver", driver.version.empty() ? "none" : driver.version}};
    for (const auto& [name, version] : verification.versions) machine.push_back({name, version});
    report.text = format_table(machine, "");
    for (const CoreTrials& core : verification.cores) {
        Table rows{{"load", trial_text(core.load)},
                   {"run", trial_text(core.native)},
                   {"from PTX", trial_text(core.jit)}};
        if (core.cached_jit_seconds > 0) {
            rows.push_back({"from cached PTX", fmt::format("{:.2f} s", core.cached_jit_seconds)});
        }
        if (!core.observed.empty()) {
            rows.push_back(
                {"grade", fmt::format("predicted {}, observed {}", core.predicted, core.observed)});
        }
        const std::string tools =
            core.toolkit.empty() ? "" : fmt::format(", CUDA {}, compiler {}", core.toolkit, core.compiler);
        report.text += "\n" + printable(core.tag + tools) + "\n" + format_table(rows);
        report.json["cores"].push_back({{"tag", core.tag},
                                        {"library", core.library},
                                        {"toolkit", core.toolkit},
                                        {"compiler", core.compiler},
                                        {"predicted", core.predicted},
                                        {"observed", core.observed},
                                        {"load", trial_json(core.load)},
                                        {"native", trial_json(core.native)},
                                        {"jit", trial_json(core.jit)},
                                        {"cached_jit_seconds", core.cached_jit_seconds}});
    }
    if (!verification.untested_gpus.empty()) {
        report.text +=
            "\nnot tested, and covered by rule only: " + printable(join(verification.untested_gpus, "; ")) +
            "\n";
    }
    if (report.exit != Exit::ok) report.text += "\nverification failed\n";
    return report;
}

Report verify(VerifyOptions options) {
    if (options.recipe.empty() && fs::exists(RecipeFlags().recipe)) options.recipe = RecipeFlags().recipe;
    const FileLock using_cache = use_cache();
    return report_verification(verify_wheel(options));
}

}  // namespace

Subcommand verify_command() {
    const auto flags = std::make_shared<VerifyOptions>();
    return {.name = "verify",
            .summary = "Install a wheel and run it, on the GPU if there is one",
            .example = "dist/*.whl --recipe release.yaml --require-gpu",
            .flags =
                {
                    {.names = "WHEEL", .target = &flags->wheel, .help = "The wheel", .is_required = true},
                    {.names = "--recipe",
                     .target = &flags->recipe,
                     .value_name = "FILE",
                     .help = "Has the smoke command; default: release.yaml, if it exists"},
                    {.names = "--require-gpu",
                     .target = &flags->require_gpu,
                     .help = "Exit 5 unless a core ran on a GPU"},
                    {.names = "--python",
                     .target = &flags->python,
                     .value_name = "PROGRAM",
                     .help = "The Python to install into a new environment of",
                     .shows_default = true},
                    {.names = "--borrow-packages",
                     .target = &flags->borrow_packages,
                     .help = "Use that Python's packages as the dependencies, and download nothing"},
                    {.names = "--no-jit",
                     .target = &flags->skip_jit,
                     .help = "Skip the run under CUDA_FORCE_PTX_JIT"},
                    engine_flag(flags->engine),
                },
            .run = [flags] { return verify(*flags); }};
}

}  // namespace relctl
