#pragma once

#include "compile/options.hpp"
#include "compile/output.hpp"
#include "compile/project_sources.hpp"
#include "compile/sandbox.hpp"
#include "stages/pool.hpp"

namespace relctl {

// Builds a core from its `sources`.
BuildOutput compile_core(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                         Sandbox& sandbox, Pool& pool);

}  // namespace relctl
