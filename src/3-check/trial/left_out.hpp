#pragma once

#include "trial/request.hpp"

namespace relctl {

// The project's files that the wheel, or the sdist that it was built from, lacks and seems to need.
void check_left_out(const Candidate& candidate, Findings& findings);

}  // namespace relctl
