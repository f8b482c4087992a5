#include "gpu/loading.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"

namespace relctl {
namespace {

bool is_tegra(const CudaTables& tables, int capability) {
    return std::ranges::any_of(tables.gpus, [&](const Gpu& gpu) {
        return gpu.tegra && (gpu.capability == capability || gpu.formerly == capability);
    });
}

bool carries_forward(const CodeGroup& group, const CudaTables& tables) {
    return std::ranges::any_of(group.code, [&](const Code& code) {
        return code.target.kind == CodeKind::ptx && code.target.arch.suffix == ArchSuffix::plain &&
               !code.lacks_kernels && is_known_code(code, tables);
    });
}

// libcudadevrt comes with a device link, and brings kernels for every GPU.
bool is_device_runtime(const CodeGroup& group) {
    return !group.kernels.empty() && std::ranges::all_of(group.kernels, [](const std::string& kernel) {
        return kernel.contains("_cuda_device_runtime_cu_");
    });
}

class Fitter {
public:
    Fitter(const Gpu& gpu, const CudaTables& tables) : gpu_(gpu), tables_(tables) {}

    GpuFit fit(const std::vector<CodeGroup>& groups) {
        std::vector<const CodeGroup*> relocatable;
        for (const CodeGroup& group : groups) {
            if (group.linkage == Linkage::relocatable) relocatable.push_back(&group);
        }
        for (const CodeGroup& group : groups) {
            if (group.linkage == Linkage::relocatable) continue;
            const bool can_relink = group.linkage == Linkage::linked && !relocatable.empty();
            if (!load(group) && !(can_relink && relink(relocatable))) fit_.left_out.push_back(&group);
            forward_ =
                forward_ && (carries_forward(group, tables_) ||
                             (can_relink && std::ranges::all_of(relocatable, [&](const CodeGroup* input) {
                                  return carries_forward(*input, tables_);
                              })));
        }
        if (!loads_own_code_ && !fit_.left_out.empty()) return {.left_out = fit_.left_out};
        sort_unique(fit_.loads);
        if (fit_.loads.empty()) return fit_;
        raise_floor({gpu_.driver, DriverNeed::Cause::gpu, "the first driver for this GPU"});
        const bool compiles_ptx = fit_.loads.back().kind == CodeKind::ptx;
        fit_.grade = !fit_.left_out.empty() ? Grade::d
                     : compiles_ptx         ? Grade::b
                     : forward_             ? Grade::a
                                            : Grade::c;
        return fit_;
    }

private:
    void raise_floor(DriverNeed need) {
        if (need.driver > fit_.need.driver) fit_.need = std::move(need);
    }

    bool load(const CodeGroup& group) {
        const Code* code = pick_code(group.code, gpu_, tables_);
        if (code == nullptr || code->lacks_kernels) return false;
        fit_.loads.push_back(code->target);
        loads_own_code_ = loads_own_code_ || !is_device_runtime(group);
        raise_floor(driver_floor(*code, group.compiler, tables_));
        return true;
    }

    // The driver links the inputs that have code for the GPU. One with no kernels is there for its
    // functions, so without it the link fails.
    bool relink(const std::vector<const CodeGroup*>& inputs) {
        const auto breaks_link = [&](const CodeGroup* input) {
            return input->kernels.empty() && pick_code(input->code, gpu_, tables_) == nullptr;
        };
        if (std::ranges::any_of(inputs, breaks_link)) return false;
        for (const CodeGroup* input : inputs) {
            if (!load(*input)) fit_.left_out.push_back(input);
        }
        return true;
    }

    const Gpu& gpu_;
    const CudaTables& tables_;
    GpuFit fit_;
    bool forward_ = true;
    bool loads_own_code_ = false;
};

}  // namespace

std::vector<Target> CodeGroup::targets() const {
    std::vector<Target> result = map_each(code, std::mem_fn(&Code::target));
    sort_unique(result);
    return result;
}

bool is_known_code(const Code& code, const CudaTables& tables) {
    return is_known_arch(tables, code.target.arch) &&
           (code.target.kind != CodeKind::ptx || toolkit_of_ptx(tables, code.ptx_isa) != nullptr);
}

DriverNeed driver_floor(const Code& code, const Version& compiler, const CudaTables& tables) {
    using enum DriverNeed::Cause;
    std::vector<DriverNeed> needs{{compiler.empty() ? 0 : cubin_driver(tables, compiler), toolkit,
                                   fmt::format("CUDA {} code", compiler.part(0))}};
    if (code.target.kind == CodeKind::ptx)
        needs.emplace_back(toolkit_of_ptx(tables, code.ptx_isa)->ptx_driver, ptx,
                           "PTX ISA " + code.ptx_isa.text());
    if (code.zstd) needs.emplace_back(zstd_driver, zstd, "zstd compression");
    if (code.concatenated) needs.emplace_back(concatenation_driver, concatenation, "nvcc --concat");
    return std::ranges::max(needs, {}, &DriverNeed::driver);
}

bool runs_on(const Target& target, const Gpu& gpu, const CudaTables& tables) {
    const int number = target.arch.number;
    if (target.kind == CodeKind::lto) return false;
    if (number == gpu.capability || number == gpu.formerly) return true;
    if (number > gpu.capability || target.arch.suffix == ArchSuffix::exact) return false;
    if (target.kind == CodeKind::ptx && target.arch.suffix == ArchSuffix::plain) return true;
    return number / 10 == gpu.capability / 10 && !gpu.tegra && !is_tegra(tables, number);
}

const Code* pick_code(const std::vector<Code>& code, const Gpu& gpu, const CudaTables& tables) {
    const auto preference = [](const Code& entry) {
        return std::pair(entry.target.kind == CodeKind::cubin, entry.target.arch);
    };
    const Code* best = nullptr;
    for (const Code& entry : code) {
        if (!runs_on(entry.target, gpu, tables) ||
            (best != nullptr && preference(entry) <= preference(*best))) {
            continue;
        }
        if (is_known_code(entry, tables)) best = &entry;
    }
    return best;
}

GpuFit fit_gpu(const std::vector<CodeGroup>& groups, const Gpu& gpu, const CudaTables& tables) {
    return Fitter(gpu, tables).fit(groups);
}

std::vector<CodeGroup> without_cubins(std::vector<CodeGroup> groups) {
    for (CodeGroup& group : groups) {
        std::erase_if(group.code, [](const Code& code) { return code.target.kind == CodeKind::cubin; });
    }
    return groups;
}

}  // namespace relctl
