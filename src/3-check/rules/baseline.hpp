#pragma once

#include "rules/judge.hpp"

namespace relctl {

// What users of the last release would lose.
void compare_with_baseline(const Verdict& before, const Verdict& now, Findings& findings);

}  // namespace relctl
