#include "check/check.hpp"

#include "check/installed.hpp"
#include "commands/all.hpp"

namespace relctl {
namespace {

Report report_check(CheckResult result, bool strict) {
    Report report{.verdicts = std::move(result.verdicts), .findings = std::move(result.findings)};
    report.exit = exit_of(report);
    if (strict) fail_if_unproven(report);
    return report;
}

Report report_installed(const Suitability& result) {
    Report report{.exit = result.ok() ? Exit::ok : Exit::rule,
                  .text = printable(result.package) +
                          (result.ok() ? ": fits this machine\n" : ": does not fit this machine\n"),
                  .json = {{"package", result.package}, {"lines", Json::array()}}};
    for (const auto& [subject, finding, remedy] : result.lines) {
        report.text += "  " + printable(subject + ": " + finding) + "\n";
        if (!remedy.empty()) report.text += "    hint: " + printable(remedy) + "\n";
        report.json["lines"].push_back({{"subject", subject}, {"finding", finding}, {"remedy", remedy}});
    }
    return report;
}

Report run_check(const CheckOptions& options) {
    if (options.paths.empty() == options.installed.empty())
        throw Error(Exit::usage, "`check` takes either PATH or --installed",
                    "name files, as in `relctl check dist`");
    return options.paths.empty() ? report_installed(check_installed(options))
                                 : report_check(check_artifacts(options), options.strict);
}

}  // namespace

Subcommand check_command() {
    const auto flags = std::make_shared<CheckOptions>();
    return {.name = "check",
            .summary = "Check wheels, sdists or libraries before upload",
            .example = "dist --gpu T4 --gpu H100 --driver 535",
            .reports_findings = true,
            .flags = {{.names = "PATH",
                       .target = &flags->paths,
                       .help = "Wheels, sdists, shared libraries or folders of them"},
                      {"--installed", &flags->installed, "NAME",
                       "Check that an installed package fits this GPU, driver and torch"},
                      {.names = "--python",
                       .target = &flags->python,
                       .value_name = "PATH",
                       .help = "The Python that has it; default: python3",
                       .needs = "--installed"},
                      {"--recipe", &flags->recipe, "FILE", "Also check them against this recipe"},
                      {"--policy", &flags->policy, "NAME",
                       "The platform tag to check them against, such as manylinux_2_28"},
                      {"--gpu", &flags->gpus, "GPU",
                       "A promised GPU: H100, \"rtx 4090\", 9.0, MI300X, gfx942, or local"},
                      {"--driver", &flags->driver, "N", "The oldest promised driver: 580 or 580.65.06"},
                      {"--exclude", &flags->exclude, "GLOB", "A library that is left outside on purpose"},
                      {.names = "--index",
                       .target = &flags->index,
                       .help = "Where they will be published; other skips the rules that only PyPI has",
                       .choices = {"pypi", "other"}},
                      {"--max-size", &flags->max_size, "SIZE", "The limit on a file, such as 400MiB"},
                      {"--baseline", &flags->baseline, "WHEEL", "The last release, to compare with"},
                      {"--tag", &flags->tag, "TAG",
                       "Exit 1 unless their version is that of this git tag, as 1.0 for v1.0"},
                      {"--find-links", &flags->find_links, "DIR",
                       "Also look up their symbols in the dependencies' wheels in this folder"},
                      {"--resolve", &flags->resolve, "",
                       "Fetch their dependencies, lowest and highest, and look up their symbols there"},
                      {"--strict", &flags->strict, "", "Exit 1 if anything is unproven"}},
            .run = [flags] { return run_check(*flags); }};
}

}  // namespace relctl
