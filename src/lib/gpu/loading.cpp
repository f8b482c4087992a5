#include "gpu/loading.hpp"

#include <fmt/format.h>
#include <set>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "gpu/vendor.hpp"

namespace relctl {
namespace {

bool carries_forward(const CodeGroup& group, const CudaTables& tables) {
    return std::ranges::any_of(group.code, [&](const Code& code) {
        return code.target.kind == CodeKind::ptx && code.target.arch.suffix == ArchSuffix::plain &&
               !code.lacks_kernels && is_known_code(code, tables) &&
               (!group.is_hollow(code) || group.named_capability != 0 || group.host_asks_for_gpu);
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
            if (group.linkage == Linkage::relocatable || group.vendor() != gpu_.vendor()) continue;
            const bool can_relink = group.linkage == Linkage::linked && !relocatable.empty();
            if (!load(group) && !(can_relink && relink(relocatable)))
                (pick_code(group.code, gpu_, tables_) != nullptr ? hollow_ : fit_.left_out).push_back(&group);
            forward_ =
                forward_ && (carries_forward(group, tables_) ||
                             (can_relink && std::ranges::all_of(relocatable, [&](const CodeGroup* input) {
                                  return carries_forward(*input, tables_);
                              })));
        }
        judge_hollow_kernels();
        if (fit_.hollow.empty() ? !loads_own_code_ && !fit_.left_out.empty() : working_.empty())
            return {.left_out = fit_.left_out, .hollow = fit_.hollow};
        sort_unique(fit_.loads);
        if (fit_.loads.empty()) return fit_;
        raise_floor({gpu_.driver, DriverNeed::Cause::gpu, "the first driver for this GPU"});
        const bool compiles_ptx = std::ranges::any_of(fit_.loads, &Target::is_compiled_at_load);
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
        if (group.is_hollow(*code)) {
            hollow_.push_back(&group);
        } else if (code->body != Body::idles && !is_device_runtime(group)) {
            working_.push_back(&group);
        }
        raise_floor(driver_floor(*code, group.compiler, tables_));
        return true;
    }

    // A library that picks kernels by GPU has hollow ones on purpose, or leaves some out of an entry. No
    // binary says that it does, so this goes by signs: a name for another GPU, a kernel that works here
    // and not where this one does, and host code that asks for the GPU. None counts where the GPU is left
    // with no kernel that is meant for it.
    void judge_hollow_kernels() {
        std::set<Target> with_other_gaps;
        for (const CodeGroup* group : working_) {
            for (const Code& code : group->code) {
                if (code.lacks_kernels || group->is_hollow(code)) with_other_gaps.insert(code.target);
            }
        }
        const bool has_named_kernel =
            std::ranges::contains(working_, gpu_.capability, &CodeGroup::named_capability);
        for (const CodeGroup* group : hollow_) {
            const bool has_counterpart = std::ranges::any_of(group->code, [&](const Code& code) {
                return !code.lacks_kernels && !group->is_hollow(code) &&
                       with_other_gaps.contains(code.target);
            });
            const int named = group->named_capability;
            const bool is_picked =
                named != 0 && named == gpu_.capability
                    ? has_named_kernel
                    : named != 0 || has_counterpart || group->host_asks_for_gpu || is_unused_instance(*group);
            if (is_picked && !working_.empty()) {
                fit_.passed_over.push_back(group);
                continue;
            }
            fit_.left_out.push_back(group);
            if (!pick_code(group->code, gpu_, tables_)->lacks_kernels) fit_.hollow.push_back(group);
        }
    }

    // A template may refuse some of its arguments, in every target, and work for others.
    [[nodiscard]] bool is_unused_instance(const CodeGroup& group) const {
        if (!std::ranges::all_of(group.code, [&](const Code& code) {
                return code.body == Body::traps || code.body == Body::unread;
            }))
            return false;
        const auto template_of = [](const std::string& kernel) {
            return split_once(demangle(kernel), "<").first;
        };
        std::set<std::string> unmatched;
        for (const std::string& kernel : group.kernels) unmatched.insert(template_of(kernel));
        for (const CodeGroup* other : working_) {
            for (const std::string& kernel : other->kernels) unmatched.erase(template_of(kernel));
        }
        return unmatched.empty();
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
            // Driver 580 links the machine code of CUDA 13.0, and not that of 13.2.
            if (const Toolkit* toolkit = find_toolkit(tables_, input->compiler);
                toolkit != nullptr && pick_code(input->code, gpu_, tables_) != nullptr &&
                !input->kernels.empty())
                raise_floor({toolkit->ptx_driver, DriverNeed::Cause::link,
                             fmt::format("linking CUDA {} code as it is loaded", toolkit->release.text())});
        }
        return true;
    }

    const Gpu& gpu_;
    const CudaTables& tables_;
    GpuFit fit_;
    bool forward_ = true;
    bool loads_own_code_ = false;
    std::vector<const CodeGroup*> working_;
    std::vector<const CodeGroup*> hollow_;
};

}  // namespace

std::vector<Target> CodeGroup::targets() const {
    std::vector<Target> result = map_each(code, std::mem_fn(&Code::target));
    sort_unique(result);
    return result;
}

bool CodeGroup::is_hollow(const Code& entry) const {
    return entry.body == Body::traps ||
           (entry.body == Body::idles && std::ranges::contains(code, Body::works, &Code::body));
}

std::vector<CodeGroup> groups_of(Vendor vendor, std::vector<CodeGroup> groups) {
    std::erase_if(groups, [&](const CodeGroup& group) { return group.vendor() != vendor; });
    return groups;
}

bool has_code_of(Vendor vendor, const std::vector<CodeGroup>& groups) {
    return std::ranges::contains(groups, vendor, &CodeGroup::vendor);
}

bool is_known_code(const Code& code, const CudaTables& tables) {
    return rules_of(code.target.vendor()).knows(code, tables);
}

DriverNeed driver_floor(const Code& code, const Version& compiler, const CudaTables& tables) {
    return rules_of(code.target.vendor()).driver_floor(code, compiler, tables);
}

bool runs_on(const Target& target, const Gpu& gpu, const CudaTables& tables) {
    return target.vendor() == gpu.vendor() && rules_of(gpu.vendor()).runs_on(target, gpu, tables);
}

const Code* pick_code(const std::vector<Code>& code, const Gpu& gpu, const CudaTables& tables) {
    const Code* best = nullptr;
    for (const Code& entry : code) {
        if (!runs_on(entry.target, gpu, tables) ||
            (best != nullptr && !rules_of(gpu.vendor()).prefers(entry.target, best->target))) {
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
