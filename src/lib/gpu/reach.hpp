#pragma once

#include <map>

#include "gpu/loading.hpp"

namespace relctl {

// The GPUs and drivers that a whole wheel serves, and the same in the words of NVIDIA's variant properties.
class GpuReach {
public:
    // The code of each binary that has kernels. Those of one CUDA major are used together, and a package
    // picks one major.
    GpuReach(const std::vector<std::vector<CodeGroup>>& binaries, const CudaTables& tables);

    // The oldest driver on which every kernel runs there, if any does. It is 0 for AMD's GPUs.
    [[nodiscard]] std::optional<int> driver_for(const Gpu& gpu) const;

    // The features `cuda_version_lower_bound` and `sm_arch`. Empty where no value of `sm_arch` would be true.
    [[nodiscard]] std::map<std::string, Strings> features() const;

    // Of the GPUs that an installer gives a wheel with that `sm_arch` and bound, one on which it fails.
    [[nodiscard]] const Gpu* gpu_let_down(const std::string& sm_arch, const Version& bound) const;

    // Whether the tables have a GPU that the value matches.
    [[nodiscard]] bool knows(const std::string& sm_arch) const;

private:
    // The driver that the code needs, whatever the GPU itself does, and whether it compiles PTX.
    [[nodiscard]] std::optional<std::pair<int, bool>> needs_on(Gpu gpu) const;

    std::map<int, std::vector<std::vector<CodeGroup>>> by_major_;
    const CudaTables& tables_;
};

}  // namespace relctl
