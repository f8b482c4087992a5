#pragma once

#include "compile/own_build.hpp"

namespace relctl {

// The run of the project's PEP 517 backend, which compiles and makes a whole wheel.
std::unique_ptr<OwnBuildRun> backend_run(const BuildSpec& core, const Pyproject& project,
                                         const ProjectSources& sources, const BuildOptions& options,
                                         Sandbox& sandbox);

// Writes python/call_backend.py and its request into a job's scratch folder. `request` has what is
// particular to this call.
void write_backend_request(const fs::path& scratch, const Pyproject& project, Json request);

// What the backend asked for in that call, in place of building.
Strings backend_requirements(const fs::path& scratch);

}  // namespace relctl
