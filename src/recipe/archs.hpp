#pragma once

#include "recipe/core.hpp"

namespace relctl {

// Parses an arch list, and refuses targets that the core's toolkit lacks or that the recipe denies.
// With no node the list is the toolkit's recommended one, and problems point at `fallback`.
ArchList read_archs(const YamlNode* node, const YamlNode& fallback, const CorePlan& core,
                    const Recipe& recipe, Reader& reader);

}  // namespace relctl
