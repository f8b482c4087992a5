#include <fmt/format.h>

#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "gpu/vendor.hpp"

namespace relctl {
namespace {

bool is_tegra(const CudaTables& tables, int capability) {
    return std::ranges::any_of(tables.gpus, [&](const Gpu& gpu) {
        return gpu.tegra && (gpu.capability == capability || gpu.formerly == capability);
    });
}

// What code from this compiler needs to run natively on the GPU. Nothing if no arch would do.
std::optional<Arch> arch_to_add(const Version& compiler, const Gpu& gpu, const CudaTables& tables) {
    const Toolkit* toolkit = find_toolkit(tables, compiler);
    if (toolkit == nullptr) return Arch{.number = gpu.capability};
    const std::vector<Code> cubins = map_each(toolkit->archs, [](const std::string& text) {
        return Code{.target = {.arch = {.number = Arch::parse(text).value_or(Arch{}).number}}};
    });
    const Code* best = pick_code(cubins, gpu, tables);
    return best == nullptr ? std::nullopt : std::optional(best->target.arch);
}

std::string gencode_flag(Arch arch) {
    return fmt::format("-gencode arch=compute_{0},code=sm_{0}", arch.text());
}

class NvidiaRules : public VendorRules {
public:
    [[nodiscard]] std::string name() const override { return "NVIDIA"; }
    [[nodiscard]] std::string toolkit() const override { return "CUDA"; }
    [[nodiscard]] const std::vector<Gpu>& gpus(const CudaTables& tables) const override {
        return tables.gpus;
    }

    [[nodiscard]] std::optional<Gpu> gpu_named(std::string_view text,
                                               const CudaTables& tables) const override {
        const std::optional<Target> target = Target::parse(text);
        const std::optional<Arch> arch = target ? target->arch : Arch::parse(text);
        if (!arch) return std::nullopt;
        for (const Gpu& gpu : tables.gpus) {
            if (gpu.capability == arch->number || gpu.formerly == arch->number) return gpu;
        }
        const Toolkit* first = find_first(tables.toolkits, [&](const Toolkit& toolkit) {
            return std::ranges::contains(toolkit.archs, std::to_string(arch->number));
        });
        if (first == nullptr) return std::nullopt;
        return Gpu{.capability = arch->number, .driver = first->ptx_driver};
    }

    [[nodiscard]] bool knows(const Code& code, const CudaTables& tables) const override {
        return is_known_arch(tables, code.target.arch) &&
               (code.target.kind != CodeKind::ptx || toolkit_of_ptx(tables, code.ptx_isa) != nullptr);
    }

    [[nodiscard]] bool runs_on(const Target& target, const Gpu& gpu,
                               const CudaTables& tables) const override {
        const int number = target.arch.number;
        if (target.kind == CodeKind::lto) return false;
        if (number == gpu.capability || number == gpu.formerly) return true;
        if (number > gpu.capability || target.arch.suffix == ArchSuffix::exact) return false;
        if (target.kind == CodeKind::ptx && target.arch.suffix == ArchSuffix::plain) return true;
        return number / 10 == gpu.capability / 10 && !gpu.tegra && !is_tegra(tables, number);
    }

    [[nodiscard]] bool prefers(const Target& target, const Target& other) const override {
        return std::pair(target.kind == CodeKind::cubin, target.arch) >
               std::pair(other.kind == CodeKind::cubin, other.arch);
    }

    [[nodiscard]] DriverNeed driver_floor(const Code& code, const Version& compiler,
                                          const CudaTables& tables) const override {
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

    [[nodiscard]] std::optional<std::string> flag_for(const Gpu& gpu, const Version& compiler,
                                                      const CudaTables& tables) const override {
        return arch_to_add(compiler, gpu, tables).transform(gencode_flag);
    }

    [[nodiscard]] std::string hint_for(const Gpu& gpu, const Version& compiler,
                                       const CudaTables& tables) const override {
        if (const std::optional<Arch> arch = arch_to_add(compiler, gpu, tables))
            return fmt::format("add {} to the arch list ({})", arch->dotted(), gencode_flag(*arch));
        return fmt::format(
            "CUDA {} has no machine code for it: use a newer toolkit, or add +PTX to the newest plain arch",
            compiler.first(2).text());
    }
};

}  // namespace

const VendorRules& nvidia_rules() {
    static const NvidiaRules rules;
    return rules;
}

}  // namespace relctl
