#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

// What a wheel puts at the top of site-packages.
void check_top_level(const CheckContext& context, Findings& findings);

}  // namespace relctl
