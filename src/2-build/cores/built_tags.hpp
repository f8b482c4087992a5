#pragma once

#include "plan/planner.hpp"

namespace relctl {

// Often only a build shows that one wheel serves many Pythons. These let the plan follow what it showed.

// The plan as it is once the cores in `folder` have shown their tags. Only those that are `trusted` count, if
// that is given. Nothing where they show nothing new.
std::optional<Plan> plan_by_built_tags(const Plan& plan, PlanOptions options, const fs::path& folder,
                                       const std::optional<Strings>& trusted = std::nullopt);

// The core to build before the others, if its tags may make some of them needless.
const BuildSpec* core_that_shows_tags(const Plan& plan, const std::vector<const BuildSpec*>& cores);

}  // namespace relctl
