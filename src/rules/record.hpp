#pragma once

#include "rules/context.hpp"

namespace relctl {

// Whether RECORD describes the members as they are.
void check_record(const CheckContext& context, Findings& findings);

}  // namespace relctl
