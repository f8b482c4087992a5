#pragma once

#include "plan/plan.hpp"

namespace relctl {

// The cores of each CI job. Those that share kernels share a job, as far as its disk allows.
std::vector<std::vector<const BuildSpec*>> jobs_of(const Plan& plan);

}  // namespace relctl
