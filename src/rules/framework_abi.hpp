#pragma once

#include "rules/context.hpp"

namespace relctl {

// Holds the binaries that use NumPy's or JAX's native interface against the versions that the wheel allows.
void check_framework_abi(const CheckContext& context, Findings& findings);

}  // namespace relctl
