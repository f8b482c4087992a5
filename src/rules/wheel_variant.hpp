#pragma once

#include "gpu/reach.hpp"
#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule wheel_variant;
}

// Of each member that has kernels, but for those that the recipe says are picked by GPU.
std::vector<std::vector<CodeGroup>> general_code(const std::vector<const MemberFacts*>& members,
                                                 const Expectations& expected);

void check_wheel_variant(const CheckContext& context, Findings& findings);

}  // namespace relctl
