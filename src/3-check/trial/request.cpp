#include "trial/request.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "rules/trials.hpp"

namespace relctl {

bool TrialResult::run_step(const std::string& step, const std::string& action,
                           const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (...) {
        throw_if_interrupted();
        const Problem problem = current_error().problems()[0];
        findings
            .error(rule::untried, step, fmt::format("relctl could not {}: {}", action, problem.message),
                   problem.hint.empty() ? "waive `untried` with a reason, to go without this step"
                                        : problem.hint)
            .output = problem.output + join(problem.notes, "\n");
        return false;
    }
}

}  // namespace relctl
