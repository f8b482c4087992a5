#pragma once

#include "plan/plan.hpp"

namespace relctl {

// relctl has no HIP compiler, so only a project's own build can.
inline bool may_compile_hip(const BuildSpec& core) { return !core.cuda && core.compiled() == nullptr; }

// What the recipe asks of an artifact that should hold these cores: the plan, as the rules see it.
Expectations expectations_of(const Plan& plan, const Strings& core_ids);
Expectations expectations_of(const Plan& plan, const WheelSpec& wheel);

}  // namespace relctl
