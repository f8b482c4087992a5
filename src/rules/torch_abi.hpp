#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

// Whether each torch that the wheel allows has what its binaries were built against.
void check_torch_abi(const CheckContext& context, Findings& findings);

}  // namespace relctl
