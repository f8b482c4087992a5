#pragma once

#include "verify/installed_cores.hpp"

namespace relctl {

// Runs the recipe's `verify.smoke` once for each core, on this machine, and grades the cores on its GPU.
// `test_ran_on_gpu` is whether the project's tests have used that GPU already.
void run_smoke_tests(std::vector<InstalledCore> cores, const std::optional<Plan>& plan,
                     const Expectations& expected, const VerifyOptions& options, bool test_ran_on_gpu,
                     Verification& result);

}  // namespace relctl
