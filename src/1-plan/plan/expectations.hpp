#pragma once

#include "plan/plan.hpp"

namespace relctl {

// What the recipe asks of an artifact that should hold these cores: the plan, as the rules see it.
Expectations expectations_of(const Plan& plan, const Strings& core_ids);
Expectations expectations_of(const Plan& plan, const WheelSpec& wheel);

}  // namespace relctl
