#pragma once

#include <map>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "gpu/target.hpp"
#include "yaml/reader.hpp"

namespace relctl {

class Reader;
struct YamlNode;

// policies/cuda.yaml and rocm.yaml, as values. Those files say what each field means.

struct Toolkit {
    Version release;
    Version ptx;
    int cubin_driver = 0;
    int ptx_driver = 0;
    int gcc = 0;
    Strings archs;  // "90", "90a"
    std::string recommended;
    bool shares_kernels = false;
};

struct Gpu {
    int capability = 0;  // 90 for 9.0
    int driver = 0;
    std::string label;
    Strings names;
    bool tegra = false;
    int formerly = 0;
    std::string
        processor;  // Of one of AMD's, which has no capability: gfx942, with any mode that was asked for.
    Strings features;

    [[nodiscard]] Vendor vendor() const { return processor.empty() ? Vendor::nvidia : Vendor::amd; }
    [[nodiscard]] std::string id() const {
        return processor.empty() ? capability_text(capability) : processor;
    }
};

struct Advisory {
    std::vector<Version> compilers;
    std::string arch;
    std::string report;
};

struct CudaTables {
    std::vector<Toolkit> toolkits;  // Oldest first, as are the GPUs.
    std::vector<Gpu> gpus;          // NVIDIA's.
    std::vector<Advisory> advisories;
    std::vector<Gpu> amd_gpus;
    std::map<std::string, Strings> amd_generics;

    // Its row, or a bare one for a capability that has none.
    [[nodiscard]] Gpu gpu_of(int capability) const;
};

const CudaTables& builtin_cuda_tables();

// Adds the rows of the lists under `node`. A row replaces one for the same release, GPU or target.
void extend_cuda_tables(CudaTables& tables, const YamlNode& node, Reader& reader);

}  // namespace relctl
