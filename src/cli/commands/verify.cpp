#include "trial/verify.hpp"

#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "cache/cache.hpp"
#include "commands/all.hpp"
#include "commands/recipe_flags.hpp"
#include "output/layout.hpp"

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

Report report_verification(const Verification& verification) {
    const Driver& driver = verification.driver;
    Report report;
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
        // The line `tried` has said all that there is to say of a library that only loaded.
        if (!core.toolkit.empty() || core.native.result != Trial::Result::not_tested)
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
        report.text += "\nnot run, and judged only from the binaries: " +
                       printable(join(verification.untested_gpus, "; ")) + "\n";
    }

    return report;
}

Report verify(VerifyOptions options) {
    if (options.recipe.empty() && fs::exists(RecipeFlags().recipe)) options.recipe = RecipeFlags().recipe;
    require_folders(options.find_links);
    if (options.command && trim(*options.command).empty())
        throw Error(Exit::usage, "--command is empty", "give it a command for sh");
    const FileLock using_cache = use_cache();
    const std::vector<Verification> verifications = verify_wheels(options);
    Report report;
    std::set<std::string> told;
    for (const Verification& each : verifications) {
        report.verdicts.push_back(each.verdict);
        report.verdicts.back().has_failed_elsewhere = count_of(each.findings, Severity::error) != 0;
        append(report.findings, each.findings);
        if (!each.verdict.artifact->wheel_name) continue;
        Report part = report_verification(each);
        // The first wheel's keys also stand at the top level.
        if (report.json.empty()) report.json = part.json;
        part.json["path"] = each.verdict.artifact->path;
        report.json["wheels"].push_back(part.json);
        // Wheels with no smoke command have the same to say.
        if (!told.insert(part.text).second) continue;
        if (verifications.size() > 1 && (told.size() > 1 || part.text.contains("from PTX")))
            report.text += (told.size() > 1 ? "\n" : "") + printable(each.verdict.artifact->file_name) + "\n";
        report.text += part.text;
    }
    report.exit = exit_of(report);
    if (options.strict) fail_if_unproven(report);
    if (report.exit != Exit::ok) report.text += "\nverification failed\n";
    return report;
}

}  // namespace

Subcommand verify_command() {
    const auto flags = std::make_shared<VerifyOptions>();
    return {
        .name = "verify",
        .summary = "Install, import and test wheels, on the GPU if there is one",
        .example = "dist/*.whl --recipe release.yaml --require-gpu",
        .flags = {{.names = "WHEEL",
                   .target = &flags->wheels,
                   .help = "Wheels, or folders of them",
                   .is_required = true},
                  {"--recipe", &flags->recipe, "FILE",
                   "The recipe with the tests and the smoke command; default: release.yaml, if it exists"},
                  {"--command", &flags->command, "TEXT",
                   "Run this with each wheel installed, in place of the recipe's `test`"},
                  find_links_flag(flags->find_links),
                  {.names = "--cpu",
                   .target = &flags->cpu,
                   .help = "The oldest processor that is promised",
                   .choices = cpu_levels()},
                  {"--no-cache", &flags->no_cache, "", "Also try wheels that have passed before"},
                  {"--strict", &flags->strict, "", "Exit 1 if anything is unproven"},
                  {"--require-gpu", &flags->require_gpu, "",
                   "Exit 5 unless every wheel with kernels ran on a GPU"},
                  {"--python", &flags->python, "PROGRAM",
                   "The Python for the smoke command and --borrow-packages; default: python3"},
                  {"--borrow-packages", &flags->borrow_packages, "",
                   "Use that Python's packages as the dependencies, and download nothing"},
                  {"--no-jit", &flags->skip_jit, "", "Skip the run under CUDA_FORCE_PTX_JIT"},
                  engine_flag(flags->engine)},
        .run = [flags] { return verify(*flags); }};
}

}  // namespace relctl
