#pragma once

#include "trial/request.hpp"

namespace relctl {

// Warns of the files that lie in the packages' sources, are not in the wheel, and look as if it needed them.
void check_left_out(const Candidate& candidate, const Strings& sources, Findings& findings);

}  // namespace relctl
