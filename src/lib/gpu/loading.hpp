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

// What a kernel does in one entry.
enum class Body : std::uint8_t {
    unread,
    works,
    idles,  // It returns, perhaps after a message or a check of its arguments.
    traps   // Whatever its arguments are, as by a failed assertion.
};

// One entry of a fat binary.
struct Code {
    Target target;
    Version ptx_isa;  // For PTX.
    bool zstd = false;
    bool concatenated = false;   // With others, in one entry: nvcc --concat.
    bool lacks_kernels = false;  // The driver would pick it all the same.
    Body body = Body::unread;    // Of each kernel of its group.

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

    std::string made_by;             // What the compiler of HIP code calls itself.
    int named_capability = 0;        // What its kernels' names say, as in Sm90.
    bool host_asks_for_gpu = false;  // Its binary can learn which GPU it has, and so pick kernels by that.

    [[nodiscard]] std::vector<Target> targets() const;
    [[nodiscard]] Vendor vendor() const { return code.empty() ? Vendor::nvidia : code[0].target.vendor(); }
    // Whether that entry stands in the place of a real body. A kernel that idles everywhere is meant to.
    [[nodiscard]] bool is_hollow(const Code& entry) const;
};

std::vector<CodeGroup> groups_of(Vendor vendor, std::vector<CodeGroup> groups);
bool has_code_of(Vendor vendor, const std::vector<CodeGroup>& groups);

enum class Grade : char { a = 'A', b = 'B', c = 'C', d = 'D', f = 'F' };

struct DriverNeed {
    enum class Cause : std::uint8_t { gpu, toolkit, ptx, zstd, concatenation, link };

    int driver = 0;
    Cause cause = Cause::gpu;
    std::string text;  // What needs it, such as "CUDA 13 code".
};

struct GpuFit {
    Grade grade = Grade::f;
    std::vector<Target> loads;
    DriverNeed need;  // Driver 0 where nothing loads.
    std::vector<const CodeGroup*> left_out;
    std::vector<const CodeGroup*> hollow;       // Of those, the ones that load and do not work.
    std::vector<const CodeGroup*> passed_over;  // Hollow too, but the library seems to pick others there.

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
