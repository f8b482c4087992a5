#pragma once

#include "release/gate.hpp"

namespace relctl {

// Cores in a tree of Python sources: the user's own, or the backend's copy.

// Where the project's Python packages are, for `--in-place`.
fs::path packages_folder(const Plan& plan, const CorePlan& core);

// Copies the cores into a tree of Python sources, at their places in the wheel.
void place_cores(const std::vector<const GatedCore*>& cores, const fs::path& packages);

// Has git ignore such a copy, which also keeps it out of later builds and wheels.
void ignore_placed(const GatedCore& core, const fs::path& packages);

}  // namespace relctl
