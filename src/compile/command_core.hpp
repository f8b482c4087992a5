#pragma once

#include "compile/options.hpp"
#include "compile/output.hpp"
#include "compile/project_sources.hpp"
#include "compile/sandbox.hpp"

namespace relctl {

// Runs a core's `command` in a private copy of the sources, unless the cache has its result.
BuildOutput run_core_command(const BuildSpec& core, const ProjectSources& sources,
                             const BuildOptions& options, Sandbox& sandbox);

}  // namespace relctl
