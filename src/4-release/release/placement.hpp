#pragma once

#include "cores/gate.hpp"

namespace relctl {

// Cores in a tree of Python sources: the user's own, or the backend's copy.

// Copies the cores into a tree of Python sources, at their places in the wheel.
void place_cores(const std::vector<const GatedCore*>& cores, const fs::path& packages);

// For `--in-place`: the cores and the loader. git ignores the copies, which also keeps them out of later
// builds and wheels.
void place_in_sources(const Plan& plan, const GatedCores& gated);

}  // namespace relctl
