#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

// What a binary does to the process that loads it, and asks of the computer.
void check_process(const CheckContext& context, Findings& findings);

}  // namespace relctl
