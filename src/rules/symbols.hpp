#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

// Binds each symbol that a library imports, as the dynamic loader would.
void check_symbols(const CheckContext& context, Findings& findings);

}  // namespace relctl
