#pragma once

#include "dependencies/supply.hpp"

namespace relctl {

// The wheel's dependencies from the user's index, at the lowest versions that it allows and at the highest.
// `find_links` are folders with more.
std::vector<Supply> resolve_supplies(const ArtifactFacts& wheel, const Strings& find_links);

}  // namespace relctl
