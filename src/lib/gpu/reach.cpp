#include "gpu/reach.hpp"

#include <climits>
#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/promise.hpp"

namespace relctl {
namespace {

// As NVIDIA's provider has it: 8.6 takes 80_real to 86_real, and 80_virtual. It cannot tell a Tegra from the
// rest.
bool takes_sm_arch(const Gpu& gpu, const std::string& sm_arch) {
    const auto [number, kind] = split_once(sm_arch, "_");
    const int capability = Arch::parse(number).value_or(Arch{}).number;
    return !gpu.tegra && capability / 10 == gpu.capability / 10 &&
           (kind == "real" ? capability <= gpu.capability : kind == "virtual" && capability % 10 == 0);
}

// The oldest driver that reports this version of CUDA, or a later one.
int first_driver_of(const Version& cuda, const CudaTables& tables) {
    const Toolkit* toolkit =
        find_first(tables.toolkits, [&](const Toolkit& each) { return each.release >= cuda; });
    return (toolkit != nullptr ? *toolkit : tables.toolkits.back()).ptx_driver;
}

}  // namespace

GpuReach::GpuReach(const std::vector<std::vector<CodeGroup>>& binaries, const CudaTables& tables)
    : tables_(tables) {
    for (const std::vector<CodeGroup>& groups : binaries)
        by_major_[compiler_of(groups).part(0)].push_back(groups);
    // One that names no compiler may go with any.
    if (const auto unknown = by_major_.size() > 1 ? by_major_.extract(0) : decltype(by_major_)::node_type()) {
        for (auto& [major, others] : by_major_) append(others, unknown.mapped());
    }
}

std::optional<std::pair<int, bool>> GpuReach::needs_on(Gpu gpu) const {
    gpu.driver = 0;
    std::optional<std::pair<int, bool>> least;
    for (const auto& [major, binaries] : by_major_) {
        std::vector<GpuFit> fits;
        for (const std::vector<CodeGroup>& groups : binaries) {
            if (has_code_of(gpu.vendor(), groups)) fits.push_back(fit_gpu(groups, gpu, tables_));
        }
        if (fits.empty() || !std::ranges::all_of(fits, &GpuFit::runs)) continue;
        const std::pair needs(
            std::ranges::max(map_each(fits, [](const GpuFit& fit) { return fit.need.driver; })),
            std::ranges::contains(fits, Grade::b, &GpuFit::grade));
        least = std::min(least.value_or(needs), needs);
    }
    return least;
}

std::optional<int> GpuReach::driver_for(const Gpu& gpu) const {
    return needs_on(gpu).transform([&](const auto& needs) { return std::max(needs.first, gpu.driver); });
}

const Gpu* GpuReach::gpu_let_down(const std::string& sm_arch, const Version& bound) const {
    return find_first(tables_.gpus, [&](const Gpu& gpu) {
        return takes_sm_arch(gpu, sm_arch) &&
               driver_for(gpu).value_or(INT_MAX) > std::max(gpu.driver, first_driver_of(bound, tables_));
    });
}

bool GpuReach::knows(const std::string& sm_arch) const {
    return std::ranges::any_of(tables_.gpus, [&](const Gpu& gpu) { return takes_sm_arch(gpu, sm_arch); });
}

// One bound stands for all GPUs. PTX needs a newer driver than machine code does, and must not raise it for
// those that have both.
std::map<std::string, Strings> GpuReach::features() const {
    std::map<bool, int> drivers;  // By whether PTX is compiled.
    std::map<int, bool> served;
    for (const Gpu& gpu : tables_.gpus) {
        const std::optional<std::pair<int, bool>> needs = gpu.tegra ? std::nullopt : needs_on(gpu);
        if (!needs) continue;
        served[gpu.capability] = needs->second;
        int& driver = drivers[needs->second];
        driver = driver == 0 || needs->first > gpu.driver ? std::max(driver, needs->first) : driver;
    }
    const Toolkit* toolkit = find_first(tables_.toolkits, [&](const Toolkit& each) {
        return !drivers.empty() && each.ptx_driver >= drivers.begin()->second;
    });
    if (toolkit == nullptr) return {};
    Strings values;
    for (const auto& [capability, compiles_ptx] : served) {
        const std::string value =
            fmt::format("{}_{}", capability, compiles_ptx && capability % 10 == 0 ? "virtual" : "real");
        // An installer prefers the closest value, so a later one is stated only for code of its own.
        const bool is_covered = std::ranges::any_of(values, [&](const std::string& other) {
            return takes_sm_arch(tables_.gpu_of(capability), other);
        });
        const bool has_own_code =
            std::ranges::any_of(by_major_.begin()->second.front(), [&](const CodeGroup& group) {
                return std::ranges::any_of(group.code, [&](const Code& code) {
                    return code.target.kind == CodeKind::cubin && code.target.arch.number == capability;
                });
            });
        if ((!is_covered || has_own_code) && gpu_let_down(value, toolkit->release) == nullptr)
            values.push_back(value);
    }
    if (values.empty()) return {};
    std::ranges::sort(values);
    return {{"cuda_version_lower_bound", {toolkit->release.text()}}, {"sm_arch", values}};
}

}  // namespace relctl
