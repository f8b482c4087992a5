#pragma once

#include "release/contents.hpp"

namespace relctl {

// Fills in the `requirements` of each wheel and of its builds.
void add_requirements(std::vector<WheelContents>& wheels, const Plan& plan);

// The distributions that came into the core's build with its torch, as file names spell them.
Strings brought_by_torch(const GatedCore& core);

// Those read from the core's binaries, less any that the recipe drops or states itself.
Strings derived_requirements(const GatedCore& core, const Plan& plan);

}  // namespace relctl
