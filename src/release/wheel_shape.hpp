#pragma once

#include "release/gate.hpp"
#include "wheel/draft.hpp"

namespace relctl {

// Turns the backend's wheel into the planned one: its cores, name, tags and dependencies.
void shape_wheel(WheelDraft& draft, const Plan& plan, const WheelPlan& wheel,
                 const std::vector<const GatedCore*>& cores);

}  // namespace relctl
