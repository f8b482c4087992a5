#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

namespace rule {
extern const Rule dependency;
}  // namespace rule

// Holds the libraries of NVIDIA and torch that a wheel needs against its Requires-Dist.
void check_dependencies(const CheckContext& context, Findings& findings);

}  // namespace relctl
