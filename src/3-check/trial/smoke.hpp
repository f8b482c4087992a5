#pragma once

#include "trial/installed_cores.hpp"
#include "trial/request.hpp"

namespace relctl {

// Runs the recipe's `verify.smoke` once for each core, on this machine, and grades the cores on its GPU.
void run_smoke_tests(std::vector<InstalledCore> cores, const Candidate& candidate,
                     const TrialSettings& settings, const VerifyOptions& options, Verification& result);

}  // namespace relctl
