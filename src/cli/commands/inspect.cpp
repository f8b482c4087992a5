#include <fmt/format.h>

#include "base/quantity.hpp"
#include "check/check.hpp"
#include "commands/all.hpp"
#include "output/layout.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

std::string shares_text(const std::string& title, const std::vector<Portion>& shares, std::size_t most) {
    if (shares.empty()) return {};
    Table table;
    std::uint64_t rest = 0;
    for (const Portion& share : shares) {
        if (table.size() == most) {
            rest += share.bytes;
        } else {
            table.push_back(
                {fmt::format("{:>9}", format_size(share.bytes)), share.detail, share.name.substr(0, 160)});
        }
    }
    if (shares.size() > most) {
        table.push_back(
            {fmt::format("{:>9}", format_size(rest)), "", fmt::format("{} more", shares.size() - most)});
    }
    return printable(title) + "\n" + format_table(table) + "\n";
}

std::string inspection_text(const ArtifactFacts& artifact) {
    std::string text = shares_text("Bytes by member of " + artifact.file_name, bytes_by_member(artifact), 15);
    for (const MemberFacts* binary : artifact.binaries()) {
        std::vector<Portion> kernels = bytes_by_kernel(binary->elf->gpu);
        text += shares_text("Bytes by target in " + title_of(artifact, *binary),
                            bytes_by_target(binary->elf->gpu), 40);
        text += shares_text("Bytes by kernel, unpacked and over all targets", kernels, 10);
        std::erase_if(kernels, [](const Portion& kernel) { return kernel.detail.empty(); });
        text += shares_text("Kernels compiled more than once; instantiate each in one file", kernels, 20);
    }
    return text;
}

// Inspecting judges nothing, so only what keeps it from seeing all of the file is shown.
Report report_inspection(CheckResult result) {
    Report report{.verdicts = std::move(result.verdicts), .is_inspection = true};
    for (Verdict& verdict : report.verdicts) {
        std::erase_if(verdict.findings, [](const Finding& finding) {
            return !is_damage(finding) && finding.rule != &rule::unknown_gpu_code;
        });
        verdict.unproven = {
            {"that it would pass", "it was only read, not judged: `relctl check` applies the rules"}};
        report.text += inspection_text(*verdict.artifact);
    }
    report.exit = exit_of(report);
    return report;
}

}  // namespace

Subcommand inspect_command() {
    const auto flags = std::make_shared<CheckOptions>();
    return {.name = "inspect",
            .summary = "Show what is inside, which GPU loads what, and where the bytes go",
            .example = "dist/demo-1.0-py3-none-manylinux_2_28_x86_64.whl",
            .reports_findings = true,
            .flags = {{.names = "PATH",
                       .target = &flags->paths,
                       .help = "Wheels, shared libraries or folders of them",
                       .is_required = true}},
            .run = [flags] {
                return report_inspection(
                    check_artifacts({.paths = flags->paths, .index = "other", .every_kernel = true}));
            }};
}

}  // namespace relctl
