#pragma once

#include "compile/core_build.hpp"

namespace relctl {

// Learns the project's name, version and requirements before anything is compiled, from pyproject.toml or
// else from its backend. Throws if they rule out one of these cores.
void require_cells_allowed(const Plan& plan, std::vector<const BuildSpec*> cores,
                           const ProjectSources& sources, const BuildOptions& options, Engines& engines);

}  // namespace relctl
