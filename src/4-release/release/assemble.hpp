#pragma once

#include "cores/gate.hpp"
#include "engine/engines.hpp"

namespace relctl {

// Throws unless there is a Python project to take the wheel's files from. Cheap, so that it can
// come before an hour of compiling.
void require_project(const Plan& plan);

// Makes every file of the release and checks and tries each. Only if all pass do they appear in
// `options.out`.
void assemble(const Plan& plan, const GatedCores& cores, const BuildOptions& options, Engines& engines,
              Release& release);

}  // namespace relctl
