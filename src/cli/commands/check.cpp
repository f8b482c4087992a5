#include "check/check.hpp"

#include "commands/all.hpp"

namespace relctl {
namespace {

Report report_check(CheckResult result, bool strict) {
    Report report{.verdicts = std::move(result.verdicts), .findings = std::move(result.findings)};
    report.exit = exit_of(report);
    if (strict) fail_if_unproven(report);
    return report;
}

}  // namespace

Subcommand check_command() {
    const auto flags = std::make_shared<CheckOptions>();
    return {.name = "check",
            .summary = "Gate wheels, sdists or libraries before upload",
            .example = "dist --gpu T4 --gpu H100 --driver 535",
            .reports_findings = true,
            .flags =
                {
                    {.names = "PATH",
                     .target = &flags->paths,
                     .help = "Wheels, sdists, shared libraries or folders of them",
                     .is_required = true},
                    {.names = "--recipe",
                     .target = &flags->recipe,
                     .value_name = "FILE",
                     .help = "Also hold them to this recipe"},
                    {.names = "--policy",
                     .target = &flags->policy,
                     .value_name = "NAME",
                     .help = "A level to hold them to, such as manylinux_2_28"},
                    {.names = "--gpu",
                     .target = &flags->gpus,
                     .value_name = "GPU",
                     .help = "A promised GPU: H100, \"rtx 4090\", 9.0 or sm_90"},
                    {.names = "--driver",
                     .target = &flags->driver,
                     .value_name = "N",
                     .help = "The oldest promised driver: 580 or 580.65.06"},
                    {.names = "--exclude",
                     .target = &flags->exclude,
                     .value_name = "GLOB",
                     .help = "A library that is left outside on purpose"},
                    {.names = "--index",
                     .target = &flags->index,
                     .help = "other drops the rules that are PyPI's alone",
                     .choices = {"pypi", "other"}},
                    {.names = "--max-size",
                     .target = &flags->max_size,
                     .value_name = "SIZE",
                     .help = "The limit on a file, such as 400MiB"},
                    {.names = "--baseline",
                     .target = &flags->baseline,
                     .value_name = "WHEEL",
                     .help = "The last release, to compare with"},
                    {.names = "--find-links",
                     .target = &flags->find_links,
                     .value_name = "DIR",
                     .help = "Also bind them against the dependencies in this folder"},
                    {.names = "--resolve",
                     .target = &flags->resolve,
                     .help = "Fetch their dependencies, lowest and highest, and bind against those"},
                    {.names = "--strict", .target = &flags->strict, .help = "Exit 1 if anything is unproven"},
                },
            .run = [flags] { return report_check(check_artifacts(*flags), flags->strict); }};
}

}  // namespace relctl
