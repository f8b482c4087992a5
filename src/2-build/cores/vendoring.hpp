#pragma once

#include "compile/output.hpp"
#include "compile/sandbox.hpp"
#include "vendor/vendor.hpp"

namespace relctl {

// Adds the libraries that `vendor` names, from the image, and search paths to nvidia-* wheels.
std::vector<VendoredLibrary> vendor_into(BuildOutput& built, const ArtifactFacts& facts,
                                         const BuildSpec& core, const Recipe& recipe, const Sandbox& sandbox);

}  // namespace relctl
