#pragma once

#include "plan/plan.hpp"

namespace relctl {

// The cores of each CI job. Those that share kernels share a job, as far as its disk allows.
std::vector<std::vector<const BuildSpec*>> jobs_of(const Plan& plan);

// Leaves the first and the last wheel of each processor, which differ on every axis, and their cores.
void keep_sample(Plan& plan);

}  // namespace relctl
