#pragma once

#include "plan/build_spec.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {

// Whether an image's tools fit a core. Each throws an Error that says what is lacking.

void require_tools(const BuildSpec& core, const Toolchain& tools, const Image& image);

void require_toolkit(const BuildSpec& core, const Cuda& cuda, const Toolchain& tools, const Recipe& recipe,
                     const Image& image, const Strings& cuda_homes);

bool has_toolkit(const Toolchain& tools, const Cuda& cuda);

}  // namespace relctl
