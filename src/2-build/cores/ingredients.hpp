#pragma once

#include "compile/output.hpp"
#include "compile/sandbox.hpp"
#include "vendor/bill_of_materials.hpp"

namespace relctl {

// In a core's folder. It holds a folder for each ingredient.
constexpr const char* licenses_folder = "relctl-licenses";

// The packages that the core has code of, after vendor_into(). Their licences become attachments. `facts` are
// those of the build's own files.
std::vector<Ingredient> find_ingredients(BuildOutput& built, const ArtifactFacts& facts,
                                         const std::vector<VendoredLibrary>& vendored,
                                         const Sandbox& sandbox);

}  // namespace relctl
