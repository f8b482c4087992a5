#pragma once

#include "compile/output.hpp"
#include "compile/sandbox.hpp"
#include "cores/build_info.hpp"
#include "vendor/vendor.hpp"

namespace relctl {

// Turns a build's output into <cores>/<id>/: vendors its libraries, and writes core.json from the binary
// and build.json from the build. The folder appears whole, or the earlier one stays.
void write_core_folder(const BuildSpec& core, const Recipe& recipe, const Sandbox& sandbox, BuildOutput built,
                       const fs::path& cores);

// Throws unless the path is free, or holds an earlier core.
void require_replaceable(const fs::path& folder);

// Adds the libraries that `vendor` names, from the image, and search paths to nvidia-* wheels.
std::vector<VendoredLibrary> vendor_into(BuildOutput& built, const ArtifactFacts& facts,
                                         const BuildSpec& core, const Recipe& recipe, const Sandbox& sandbox);

}  // namespace relctl
