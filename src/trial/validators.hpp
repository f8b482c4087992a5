#pragma once

#include "toolchain/installer.hpp"
#include "trial/request.hpp"

namespace relctl {

// Runs PyPI's own validators on the metadata of a wheel or an sdist. `python` gives one to run them with, and
// is called only if the answer is not cached.
void run_validators(const ArtifactFacts& artifact, const std::function<HostPython()>& python,
                    Findings& findings);

}  // namespace relctl
