#include "output/report.hpp"

#include "output/layout.hpp"

namespace relctl {

Exit exit_of(const Report& report) {
    Exit exit = count_of(report.findings, Severity::error) == 0 ? Exit::ok : Exit::rule;
    for (const Verdict& verdict : report.verdicts) exit = more_severe(exit, verdict.exit());
    return exit;
}

void fail_if_unproven(Report& report) {
    if (std::ranges::all_of(report.verdicts, [](const Verdict& each) { return each.unproven.empty(); }))
        return;
    for (Verdict& verdict : report.verdicts) verdict.has_failed_elsewhere |= !verdict.unproven.empty();
    report.exit = more_severe(report.exit, Exit::rule);
    report.text += "something is unproven, and --strict was given\n";
}

std::string outcome_in(const Report& report, const Verdict& verdict) {
    if (!report.is_inspection) return outcome_of(verdict);
    return verdict.ok() ? "read, not judged" : "not read in full";
}

}  // namespace relctl
