#pragma once

#include "compile/own_build.hpp"

namespace relctl {

// The run of a core's `command`.
std::unique_ptr<OwnBuildRun> command_run(const BuildSpec& core, const ProjectSources& sources,
                                         const BuildOptions& options, Sandbox& sandbox);

}  // namespace relctl
