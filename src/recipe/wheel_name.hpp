#pragma once

#include "recipe/plan.hpp"

namespace relctl {

// The name that a wheel of the plan will have. A part that only the backend knows is `*`.
WheelName planned_name(const Plan& plan, const WheelPlan& wheel);

bool fits_planned_name(const WheelName& name, const WheelName& planned);

// The project's name and version, with the wheel's variant where `split` puts it.
std::string project_with_variant(const Plan& plan, const std::string& project, const std::string& variant);
std::string version_with_variant(const Plan& plan, const std::string& version, const std::string& variant);

}  // namespace relctl
