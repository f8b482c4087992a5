#pragma once

#include "compile/sandbox.hpp"

namespace relctl {

// The tools that an image has once the core's `setup` has run in it. That takes one more run of `setup`, so
// an answer with the right toolkit is cached.
Toolchain probe_after_setup(Sandbox& sandbox, const ProjectSources& sources, const ToolchainQuery& query);

}  // namespace relctl
