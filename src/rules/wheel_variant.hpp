#pragma once

#include "gpu/reach.hpp"
#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule wheel_variant;
}

GpuReach reach_of(const std::vector<const MemberFacts*>& members, const CudaTables& tables);

void check_wheel_variant(const CheckContext& context, Findings& findings);

}  // namespace relctl
