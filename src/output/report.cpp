#include "output/report.hpp"

namespace relctl {

Exit exit_of(const Report& report) {
    const bool is_clean =
        count_of(report.findings, Severity::error) == 0 && std::ranges::all_of(report.verdicts, &Verdict::ok);
    return is_clean ? Exit::ok : Exit::rule;
}

}  // namespace relctl
