// The reports of the commands that make or read artifacts.
#include <fmt/format.h>

#include "base/lists.hpp"
#include "report/commands.hpp"
#include "report/layout.hpp"

namespace relctl {
namespace {

std::string shares_text(const std::string& title, const std::vector<Share>& shares, std::size_t most) {
    if (shares.empty()) return {};
    Table table;
    std::uint64_t rest = 0;
    for (const Share& share : shares) {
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
        std::vector<Share> kernels = bytes_by_kernel(binary->elf->gpu);
        text += shares_text("Bytes by target in " + binary->name, bytes_by_target(binary->elf->gpu), 40);
        text += shares_text("Bytes by kernel, unpacked and over all targets", kernels, 10);
        std::erase_if(kernels, [](const Share& kernel) { return kernel.detail.empty(); });
        text += shares_text("Kernels compiled more than once; instantiate each in one file", kernels, 20);
    }
    return text;
}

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

Exit exit_of(const Report& report) {
    const bool is_clean =
        count_of(report.findings, Severity::error) == 0 && std::ranges::all_of(report.verdicts, &Verdict::ok);
    return is_clean ? Exit::ok : Exit::rule;
}

}  // namespace

Report report_release(Release release, const std::vector<BuiltCore>& built) {
    Report report{.exit = release.exit,
                  .verdicts = std::move(release.verdicts),
                  .findings = std::move(release.findings)};
    report.json = {{"files", map_each(release.files, [](const fs::path& file) { return file.string(); })},
                   {"manifest", release.manifest.empty() ? Json() : Json(release.manifest.string())},
                   {"cores", Json::array()}};
    for (const BuiltCore& core : built) {
        report.json["cores"].push_back({{"id", core.id},
                                        {"folder", core.folder.string()},
                                        {"cached", core.was_cached},
                                        {"seconds", core.seconds}});
        if (release.files.empty() && report.exit == Exit::ok) {
            report.text += printable(core.folder.string()) + "\n";
        }
    }
    for (const fs::path& file : release.files) report.text += printable(file.string()) + "\n";
    if (report.exit == Exit::ok) return report;
    report.text += "no wheel was written\n";
    report.json["error"] = {{"message", report.exit == Exit::incomplete ? "the release is incomplete"
                                                                        : "an artifact breaks a rule"}};
    return report;
}

Report report_check(CheckResult result) {
    Report report{.verdicts = std::move(result.verdicts), .findings = std::move(result.findings)};
    report.exit = exit_of(report);
    return report;
}

// Inspecting judges nothing, so only what keeps it from seeing all of the file is shown.
Report report_inspection(CheckResult result) {
    Report report{.verdicts = std::move(result.verdicts), .lists_members = true};
    for (Verdict& verdict : report.verdicts) {
        std::erase_if(verdict.findings, [](const Finding& finding) {
            return !finding.is_damage() && finding.rule != "unknown-gpu-code";
        });
        verdict.notes = {"only read, not judged: `relctl check` applies the rules"};
        report.text += inspection_text(*verdict.artifact);
    }
    report.exit = exit_of(report);
    return report;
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

}  // namespace relctl
