#pragma once

#include "engine/engines.hpp"
#include "trial/request.hpp"

namespace relctl {

// Does with each file what its first user would, side by side, and adds the results to its verdict. A step
// that cannot run is an error of the rule `untried`.
std::vector<Candidate> run_trials(std::vector<Candidate> candidates, const TrialSettings& settings,
                                  Engines& engines);

// The settings that come from a recipe.
TrialSettings trial_settings(const Plan& plan, const fs::path& out);

// Fills in what the recipe says of the wheel with these cores.
void describe_cores(Candidate& candidate, const Plan& plan, const Strings& core_ids);

}  // namespace relctl
