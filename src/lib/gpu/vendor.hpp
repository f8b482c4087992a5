#pragma once

#include "gpu/loading.hpp"

namespace relctl {

// All that differs between NVIDIA's GPUs and AMD's. Each method is given only that vendor's GPUs and code.
class VendorRules {
public:
    virtual ~VendorRules() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string toolkit() const = 0;
    [[nodiscard]] virtual const std::vector<Gpu>& gpus(const CudaTables& tables) const = 0;
    // By what a compiler calls it, in lower case: 9.0, sm_90 or gfx942.
    [[nodiscard]] virtual std::optional<Gpu> gpu_named(std::string_view text,
                                                       const CudaTables& tables) const = 0;

    [[nodiscard]] virtual bool knows(const Code& code, const CudaTables& tables) const = 0;
    [[nodiscard]] virtual bool runs_on(const Target& target, const Gpu& gpu,
                                       const CudaTables& tables) const = 0;
    // Of two targets that both run.
    [[nodiscard]] virtual bool prefers(const Target& target, const Target& other) const = 0;
    [[nodiscard]] virtual DriverNeed driver_floor(const Code& code, const Version& compiler,
                                                  const CudaTables& tables) const = 0;

    // The flag that gives the GPU code of its own, if that compiler has one, and the same as a hint.
    [[nodiscard]] virtual std::optional<std::string> flag_for(const Gpu& gpu, const Version& compiler,
                                                              const CudaTables& tables) const = 0;
    [[nodiscard]] virtual std::string hint_for(const Gpu& gpu, const Version& compiler,
                                               const CudaTables& tables) const = 0;
};

const VendorRules& nvidia_rules();
const VendorRules& amd_rules();

inline const VendorRules& rules_of(Vendor vendor) {
    return vendor == Vendor::amd ? amd_rules() : nvidia_rules();
}

}  // namespace relctl
