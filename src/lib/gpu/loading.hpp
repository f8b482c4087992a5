#pragma once

#include "base/version.hpp"
#include "gpu/tables.hpp"
#include "gpu/target.hpp"

namespace relctl {

// What a driver does with the code in a binary. The rules are in docs/gpus.md.

constexpr int zstd_driver = 550;
// That of CUDA 13.4, whose nvcc first writes them. Driver 580 finds no code in one, and none between has been
// tried.
constexpr int concatenation_driver = 615;

// One entry of a fat binary.
struct Code {
    Target target;
    Version ptx_isa;  // For PTX.
    bool zstd = false;
    bool concatenated = false;   // With others, in one entry: nvcc --concat.
    bool lacks_kernels = false;  // The driver would pick it all the same.

    auto operator<=>(const Code&) const = default;
};

enum class Linkage : std::uint8_t {
    whole,       // A translation unit compiled on its own.
    linked,      // The result of a device link.
    relocatable  // An input of that link, kept so that the driver can link again.
};

// Containers with kernels that hold the same entries. The driver judges each container alone.
struct CodeGroup {
    std::vector<Code> code;
    Linkage linkage = Linkage::whole;
    Version compiler;  // As much of it as the code records: 13.0.88, 12.9, or nothing.

    Strings kernels;  // Mangled. In a large binary, only those of the containers that were opened.

    [[nodiscard]] std::vector<Target> targets() const;
};

enum class Grade : char { a = 'A', b = 'B', c = 'C', d = 'D', f = 'F' };

struct DriverNeed {
    enum class Cause : std::uint8_t { gpu, toolkit, ptx, zstd, concatenation };

    int driver = 0;
    Cause cause = Cause::gpu;
    std::string text;  // What needs it, such as "CUDA 13 code".
};

struct GpuFit {
    Grade grade = Grade::f;
    std::vector<Target> loads;
    DriverNeed need;  // Driver 0 where nothing loads.
    std::vector<const CodeGroup*> left_out;

    [[nodiscard]] bool runs() const { return grade != Grade::d && grade != Grade::f; }
};

bool is_known_code(const Code& code, const CudaTables& tables);

// The driver that loading this known entry needs, and why.
DriverNeed driver_floor(const Code& code, const Version& compiler, const CudaTables& tables);

bool runs_on(const Target& target, const Gpu& gpu, const CudaTables& tables);

// The entry of a container that the driver picks, or null. Unknown code counts as none.
const Code* pick_code(const std::vector<Code>& code, const Gpu& gpu, const CudaTables& tables);

GpuFit fit_gpu(const std::vector<CodeGroup>& groups, const Gpu& gpu, const CudaTables& tables);

// What would be loaded under CUDA_FORCE_PTX_JIT=1.
std::vector<CodeGroup> without_cubins(std::vector<CodeGroup> groups);

}  // namespace relctl
