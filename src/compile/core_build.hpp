#pragma once

#include "compile/own_build.hpp"

namespace relctl {

// For a core that has a command or a backend.
std::unique_ptr<OwnBuildRun> own_build_run(const BuildSpec& core, const Plan& plan,
                                           const ProjectSources& sources, const BuildOptions& options,
                                           Sandbox& sandbox);

// Builds a core of any kind, or takes it from the cache.
BuildOutput build_core(const BuildSpec& core, const Plan& plan, const ProjectSources& sources,
                       const BuildOptions& options, Sandbox& sandbox, Pool& pool);

}  // namespace relctl
