#pragma once

#include "gpu/loading.hpp"

namespace relctl {

// The one rule by which `plan`, `build --core` and the gate judge `support` and `--gpu`.

struct Promise {
    std::vector<Gpu> gpus;
    int driver = 0;  // 0 where none is promised.
};

// A binary with kernels, as built or as its arch list predicts.
struct GpuBinary {
    std::string name;
    std::string core;  // Binaries of one core are used together.
    std::vector<CodeGroup> groups;
    Promise promise;
    bool required = true;  // Only a core that is sure to ship can stand in for another.
    bool judged = true;    // Otherwise it is here only to stand in.
};

struct BrokenPromise {
    std::string binary;
    std::string gpu;  // Its id.
    std::string message;
    std::string hint;
};

std::vector<BrokenPromise> broken_promises(const std::vector<GpuBinary>& binaries, const CudaTables& tables);

// The newest compiler that left its version in the code.
Version compiler_of(const std::vector<CodeGroup>& groups);

// Demangled.
Strings kernel_names(const std::vector<const CodeGroup*>& groups);

// "in sm_90, there is only a return in twice(float*)", of a fit with hollow kernels.
std::string describe_hollow(const GpuFit& fit, const Gpu& gpu, const CudaTables& tables);
std::string hollow_hint(const Gpu& gpu, const CudaTables& tables);

}  // namespace relctl
