// A promise is broken, too, where a wheel has no kernel at all for the GPU's vendor.

#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "gpu/vendor.hpp"
#include "platform/tables.hpp"
#include "platform/windows.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

// The vendor of a library that has kernels of its own, or compiles them. A runtime alone has none.
std::optional<Vendor> vendor_of_working_library(const std::string& library) {
    if (matches_any({"libcudart*", "cudart*", "libamdhip64*", "libhsa-*", "libroctx*", "libroctracer*"},
                    library))
        return std::nullopt;
    const bool is_dll = library.ends_with(".dll");
    if (is_dll ? supplier_of_dll(library) == DllSupplier::toolkit : supplier_of(library) == Supplier::toolkit)
        return Vendor::nvidia;
    if (is_dll ? supplier_of_dll(library) == DllSupplier::rocm : supplier_of(library) == Supplier::rocm)
        return Vendor::amd;
    return std::nullopt;
}

std::optional<std::string> way_in_binary(const ElfFacts& binary, Vendor vendor) {
    const bool is_nvidia = vendor == Vendor::nvidia;
    if (!binary.damage.empty() || !binary.gpu.unknown_kinds.empty()) return "some of its code cannot be read";
    if (!binary.gpu.out_of_sight.empty()) return binary.gpu.out_of_sight;
    const Strings compilers =
        is_nvidia ? Strings{"*nvrtc*", "*nvJitLink*", "*nvvm*"} : Strings{"*hiprtc*", "*comgr*"};
    for (const std::string& library : joined(binary.needed, binary.effects.named_libraries)) {
        if (matches_any(compilers, library)) return "it compiles at run time";
    }
    for (const std::string& library : binary.needed) {
        if (vendor_of_working_library(library) == vendor) return "it leaves the work to " + library;
    }
    const Strings loaders =
        is_nvidia ? Strings{"cuModuleLoad*", "cu*LibraryLoad*"} : Strings{"hipModuleLoad*"};
    if ((is_nvidia && binary.defined.contains("nvrtcCompileProgram")) ||
        std::ranges::any_of(binary.imports,
                            [&](const std::string& name) { return matches_any(loaders, name); }))
        return "it loads GPU code at run time";
    return std::nullopt;
}

// Why a wheel with no kernels for that vendor may serve its GPUs all the same.
std::optional<std::string> other_way_to_kernels(const CheckContext& context, Vendor vendor) {
    const Strings files = vendor == Vendor::nvidia ? Strings{"*.ptx", "*.cubin", "*.fatbin", "*.ltoir"}
                                                   : Strings{"*.hsaco", "*.co", "*.kpack"};
    for (const MemberFacts& member : context.artifact.members) {
        if (matches_any(files, member.name)) return "it ships GPU code as files";
        if (auto way = member.elf ? way_in_binary(*member.elf, vendor) : std::nullopt) return way;
    }
    // What one vendor's build requires says nothing of the other's GPUs.
    if (std::ranges::any_of(context.artifact.members, &MemberFacts::has_kernels)) return std::nullopt;
    const Strings jit{"*nvrtc*", "*nvcc*",    "triton*", "numba*",          "cupy*",   "cuda_*",
                      "pycuda",  "warp_lang", "jax*",    "nvidia_cutlass*", "tilelang"};
    for (const DeclaredRequirement& each : context.requirements) {
        if (matches_any(jit, each.key)) return "it may compile at run time, with " + each.name;
    }
    // A source that was packed by accident is no sign, where there is native code too.
    if (context.artifact.binaries().empty() &&
        std::ranges::any_of(context.artifact.members, [](const MemberFacts& member) {
            return matches_any({"*.cu", "*.hip"}, member.name);
        })) {
        return "it ships its kernels as sources";
    }
    if (context.expected.has_sibling_with_kernels) return "another of the wheels has them";
    return std::nullopt;
}

// The promised GPUs that this artifact, and no other, is to have kernels for.
std::vector<Gpu> gpus_owed(const CheckContext& context, Vendor vendor, bool has_other_kernels) {
    const Expectations& expected = context.expected;
    std::vector<Gpu> gpus;
    if (!expected.has_recipe) {
        const bool is_part = has_other_kernels || context.artifact.kind == ArtifactKind::library;
        if (!is_part || !expected.vendors_beside.contains(vendor)) gpus = expected.promise.gpus;
    } else if (vendor == Vendor::nvidia) {
        // Any other core is held to its arch list.
        if (std::ranges::any_of(expected.cores, &CoreExpectation::may_lack_kernels))
            gpus = expected.promise.gpus;
    } else {
        for (const CoreExpectation& core : expected.cores) {
            if (core.owes_hip_code) append(gpus, core.promise.gpus);
        }
    }
    std::erase_if(gpus, [&](const Gpu& gpu) { return gpu.vendor() != vendor; });
    return gpus;
}

}  // namespace

void check_kernels_exist(const CheckContext& context, const std::vector<GpuBinary>& binaries,
                         Findings& findings) {
    if (context.artifact.kind == ArtifactKind::cores) return;
    for (const Vendor vendor : all_vendors) {
        const std::vector<Gpu> gpus = gpus_owed(context, vendor, !binaries.empty());
        const auto has_code = [&](const GpuBinary& binary) { return has_code_of(vendor, binary.groups); };
        if (gpus.empty() || std::ranges::any_of(binaries, has_code)) continue;
        const std::string kernel = binaries.empty() && gpus.size() >= context.expected.promise.gpus.size()
                                       ? "a kernel"
                                       : "a kernel for " + rules_of(vendor).name() + "'s GPUs";
        if (const std::optional<std::string> way = other_way_to_kernels(context, vendor)) {
            findings.unproven.push_back({"that it serves the promised GPUs",
                                         fmt::format("no binary holds {}, and {}", kernel, *way)});
            continue;
        }
        findings.error(
            rule::gpu_coverage, "", "GPUs are promised, but no binary holds " + kernel,
            fmt::format(
                "its build may have found no {}, and gone on without it; if the kernels are in another "
                "wheel, check both together",
                rules_of(vendor).toolkit()));
    }
}

}  // namespace relctl
