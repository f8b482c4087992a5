#pragma once

#include "packaging/pyproject.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// Which Pythons one build of a backend serves.

// The oldest Python of the abi3 wheel that a backend makes under `python`. Nothing for any other wheel.
std::optional<std::string> abi3_floor(const Recipe& recipe, const Pyproject& project,
                                      const std::string& python);

// The Python that must build an abi3 wheel from `floor` on: the oldest that the wheel can be installed under.
// A later one's headers give code that crashes there. `torch` is the release that the wheel will require, if
// any.
std::string oldest_python_from(const std::string& floor, const std::string& python, const Pyproject& project,
                               const TorchRelease* torch = nullptr);

// Whether the wheel built under `built` makes one for `python` needless.
bool also_serves(const Recipe& recipe, const Pyproject& project, const std::string& built,
                 const std::string& python);

}  // namespace relctl
