#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule gpu_coverage;
extern const Rule unknown_gpu_code;
}  // namespace rule

// Whether the kernels serve the promised GPUs, and come from a compiler that can be trusted.
void check_gpu_code(const CheckContext& context, Findings& findings);

}  // namespace relctl
