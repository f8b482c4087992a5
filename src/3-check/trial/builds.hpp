#pragma once

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Trying a merged wheel: each build is a candidate, which installs the whole wheel beside its own torch.

// With borrowed packages, only those that fit them. The rest are noted as unproven.
void split_into_builds(Candidate& wheel, const TrialSettings& settings);

// Once the wheel and its dependencies are installed: sees to it that they will pick this build. Throws if
// they cannot.
void lead_to_build(const ArtifactFacts& build, Installation& installation);

// Gives the wheel what the trials of its builds showed.
void gather_builds(Candidate& wheel);

}  // namespace relctl
