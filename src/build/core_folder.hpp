#pragma once

#include "build/core_record.hpp"
#include "build/product.hpp"

namespace relctl {

// Turns a product into <cores>/<id>/: vendors its libraries, and writes core.json from the binary
// and build.json from the build. The folder appears whole, or the earlier one stays.
void write_core_folder(Workshop& workshop, Product product);

// Throws unless the path is free, or holds an earlier core.
void require_replaceable(const fs::path& folder);

// Adds the libraries that `vendor` names, from the image, and search paths to nvidia-* wheels.
std::vector<VendoredLibrary> vendor_into(Product& product, Workshop& workshop, const ArtifactFacts& facts);

}  // namespace relctl
