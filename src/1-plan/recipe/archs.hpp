#pragma once

#include "recipe/core_keys.hpp"

namespace relctl {

// Parses an arch list, and refuses targets that the toolkit lacks or that the recipe denies. With no node
// the list is the toolkit's recommended one.
ArchList read_archs(const CoreContext& context, const YamlNode* node, const Cuda& cuda);

}  // namespace relctl
