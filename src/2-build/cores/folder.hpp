#pragma once

#include "compile/output.hpp"
#include "compile/sandbox.hpp"
#include "cores/build_info.hpp"

namespace relctl {

// Turns a build's output into <cores>/<id>/: vendors its libraries, and writes core.json from the binary
// and build.json from the build. The folder appears whole, or the earlier one stays.
void write_core_folder(const BuildSpec& core, const Recipe& recipe, const Sandbox& sandbox, BuildOutput built,
                       const fs::path& cores);

// Throws unless the path is free, or holds an earlier core.
void require_replaceable(const fs::path& folder);

}  // namespace relctl
