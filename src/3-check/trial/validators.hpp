#pragma once

#include "trial/request.hpp"

namespace relctl {

// Runs PyPI's own validators on the metadata of a wheel or an sdist. They come from conda-forge, so the
// user's index need not have them.
void run_validators(const ArtifactFacts& artifact, Findings& findings);

}  // namespace relctl
