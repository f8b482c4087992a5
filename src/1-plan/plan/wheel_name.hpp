#pragma once

#include "plan/plan.hpp"

namespace relctl {

// The name that a wheel of the plan will have. A part that only the backend knows is `*`.
WheelName planned_name(const Plan& plan, const WheelSpec& wheel);

bool fits_planned_name(const WheelName& name, const WheelName& planned);

// The project's name and version, with the wheel's variant where `split` puts it.
std::string project_with_variant(const Plan& plan, const std::string& project,
                                 const std::optional<std::string>& variant);
std::string version_with_variant(const Plan& plan, const std::string& version,
                                 const std::optional<std::string>& variant);

// "manylinux_2_28_x86_64", or "any" for the pure wheel.
std::string platform_tag(const Plan& plan, const WheelSpec& wheel);

// Whether a file of this name could serve as that wheel of the plan.
bool serves_as(const Plan& plan, const WheelSpec& wheel, const WheelName& name);

// The wheel of the plan that a file of this name would be, or null.
const WheelSpec* match_wheel(const Plan& plan, const WheelName& name);

// With the plan's edition, and with the label's own case under `wheel.keep_case`.
WheelName published_name(const Plan& plan, const WheelSpec& wheel, const WheelName& planned);

}  // namespace relctl
