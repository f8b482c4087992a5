#pragma once

#include "packaging/pyproject.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// Which Pythons one build of a backend serves.

// The oldest Python of the abi3 wheel that a backend makes under `python`. Nothing for any other wheel.
std::optional<std::string> abi3_floor(const Recipe& recipe, const Pyproject& project,
                                      const std::string& python);

// Whether the wheel built under `built` makes one for `python` needless.
bool also_serves(const Recipe& recipe, const Pyproject& project, const std::string& built,
                 const std::string& python);

}  // namespace relctl
