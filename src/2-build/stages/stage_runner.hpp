#pragma once

#include "stages/stage_services.hpp"

namespace relctl {

// Leaves the plan's outputs among the intermediate files. A reason means that the call must run whole.
OrReason<StagesResult> run_stages(const CallPlan& plan, const Call& call, const StageServices& services);

}  // namespace relctl
