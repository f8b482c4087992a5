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
            .flags = {{.names = "PATH",
                       .target = &flags->paths,
                       .help = "Wheels, sdists, shared libraries or folders of them",
                       .is_required = true},
                      {"--recipe", &flags->recipe, "FILE", "Also hold them to this recipe"},
                      {"--policy", &flags->policy, "NAME", "A level to hold them to, such as manylinux_2_28"},
                      {"--gpu", &flags->gpus, "GPU", "A promised GPU: H100, \"rtx 4090\", 9.0 or sm_90"},
                      {"--driver", &flags->driver, "N", "The oldest promised driver: 580 or 580.65.06"},
                      {"--exclude", &flags->exclude, "GLOB", "A library that is left outside on purpose"},
                      {.names = "--index",
                       .target = &flags->index,
                       .help = "other drops the rules that are PyPI's alone",
                       .choices = {"pypi", "other"}},
                      {"--max-size", &flags->max_size, "SIZE", "The limit on a file, such as 400MiB"},
                      {"--baseline", &flags->baseline, "WHEEL", "The last release, to compare with"},
                      {"--tag", &flags->tag, "TAG",
                       "Exit 1 unless they have this tag's version, as 1.0 for v1.0"},
                      {"--find-links", &flags->find_links, "DIR",
                       "Also bind them against the dependencies in this folder"},
                      {"--resolve", &flags->resolve, "",
                       "Fetch their dependencies, lowest and highest, and bind against those"},
                      {"--strict", &flags->strict, "", "Exit 1 if anything is unproven"}},
            .run = [flags] { return report_check(check_artifacts(*flags), flags->strict); }};
}

}  // namespace relctl
