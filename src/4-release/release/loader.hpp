#pragma once

#include "cores/gate.hpp"
#include "packaging/wheel_draft.hpp"

namespace relctl {

// Adds python/loader.py with a description of the cores, and the sources if the recipe ships them.
void add_loader(WheelDraft& wheel, const Plan& plan, const std::vector<const GatedCore*>& cores);

bool is_generated_loader(std::string_view text);

// The same module for the user's sources, where it knows these cores and builds none.
std::string in_place_loader(const Plan& plan, const std::vector<const GatedCore*>& cores);

}  // namespace relctl
