#pragma once

#include "compile/options.hpp"
#include "engine/engines.hpp"
#include "plan/plan.hpp"

namespace relctl {

// All that the plan's release is built with. What `old` has for it stays.
Lock make_lock(Plan plan, const Lock& old, const BuildOptions& options, Engines& engines);

}  // namespace relctl
