#pragma once

#include "compile/output.hpp"
#include "dependencies/derive.hpp"
#include "plan/build_spec.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {

// What the core's binaries need from NVIDIA's wheels and from torch. Throws if those cannot be installed
// together.
std::vector<DerivedRequirement> derive_requirements(const BuildSpec& core, const ArtifactFacts& facts,
                                                    const BuildOutput& built, const Toolchain& tools);

}  // namespace relctl
