#pragma once

#include "trial/extras.hpp"
#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Imports all of an installed wheel, and judges what failed. It adds to the last of `result.tried`, which
// says what is installed. Returns why the wheel's own tests could not run here, if that is so.
std::optional<Unproven> try_imports(const Candidate& candidate, const TrialSettings& settings,
                                    Installation& installation, Extras* extras, TrialResult& result);

}  // namespace relctl
