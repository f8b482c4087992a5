#pragma once

#include "plan/build_spec.hpp"

namespace relctl {

// What to change in the recipe, where the output of a project's own build shows a usual cause of failure.
std::optional<std::string> likely_remedy(const BuildSpec& core, const std::string& output);

}  // namespace relctl
