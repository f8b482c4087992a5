#pragma once

#include "base/version.hpp"
#include "gpu/tables.hpp"
#include "gpu/target.hpp"

namespace relctl {

// Look-ups in the CUDA tables.

// By release: 12.9.86 finds 12.9.
const Toolkit* find_toolkit(const CudaTables& tables, const Version& version);
// The first toolkit that wrote this version of PTX.
const Toolkit* toolkit_of_ptx(const CudaTables& tables, const Version& isa);
// The driver that machine code of this release needs, or 0 if the major is unknown.
int cubin_driver(const CudaTables& tables, const Version& version);
bool is_known_arch(const CudaTables& tables, Arch arch);
int oldest_capability(const Toolkit& toolkit);

// By name ("H100", "NVIDIA GeForce RTX 4090") or id ("9.0", "sm_90", "gfx942"). Throws Malformed.
Gpu find_gpu(const CudaTables& tables, std::string_view text);
// "H100, H200 (9.0)"
std::string gpu_title(const Gpu& gpu);

// A branch ("580") or a full version ("580.65.06"), as its branch. Throws Malformed.
int parse_driver(std::string_view text);

}  // namespace relctl
