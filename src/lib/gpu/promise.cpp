#include "gpu/promise.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "gpu/catalog.hpp"

namespace relctl {
namespace {

bool keeps(const GpuBinary& binary, const Gpu& gpu, int driver, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
    return fit.runs() && (driver == 0 || fit.need.driver <= driver);
}

// Why no arch list could make this toolkit keep the promise. Empty if one could.
std::string beyond_toolkit(const Version& compiler, const Gpu& gpu, int driver, const CudaTables& tables) {
    if (compiler.empty()) return {};
    const Toolkit* toolkit =
        find_first(tables.toolkits, [&](const Toolkit& row) { return row.release >= compiler.first(2); });
    if (toolkit == nullptr) toolkit = &tables.toolkits.back();
    if (gpu.capability < oldest_capability(*toolkit)) {
        return fmt::format("CUDA {} builds for compute capability {} and later", compiler.part(0),
                           capability_text(oldest_capability(*toolkit)));
    }
    if (driver != 0 && driver < toolkit->cubin_driver) {
        return fmt::format("all CUDA {} code needs driver {}", compiler.part(0), toolkit->cubin_driver);
    }
    return {};
}

bool another_core_keeps(const std::vector<GpuBinary>& binaries, const GpuBinary& excused, const Gpu& gpu,
                        const CudaTables& tables) {
    return std::ranges::any_of(binaries, [&](const GpuBinary& candidate) {
        return candidate.required && candidate.core != excused.core &&
               std::ranges::all_of(binaries, [&](const GpuBinary& part) {
                   return part.core != candidate.core || keeps(part, gpu, excused.promise.driver, tables);
               });
    });
}

std::string add_arch_hint(const Version& compiler, const Gpu& gpu, const CudaTables& tables) {
    if (const std::optional<Arch> arch = arch_to_add(compiler, gpu, tables)) {
        return fmt::format("add {} to the arch list ({})", arch->dotted(), gencode_flag(*arch));
    }
    return fmt::format(
        "CUDA {} has no machine code for it: use a newer toolkit, or add +PTX to the newest plain arch",
        compiler.first(2).text());
}

BrokenPromise describe(const GpuBinary& binary, const Gpu& gpu, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
    const Version compiler = compiler_of(binary.groups);
    BrokenPromise broken{
        .binary = binary.name, .capability = gpu.capability, .hint = add_arch_hint(compiler, gpu, tables)};
    if (fit.runs()) {
        broken.message = fmt::format("needs driver {} on {}, for {}; driver {} is promised", fit.need.driver,
                                     gpu_title(gpu), fit.need.text, binary.promise.driver);
        if (gpu.driver > binary.promise.driver) {
            broken.hint = fmt::format("this GPU itself needs driver {}: promise that driver, or not this GPU",
                                      gpu.driver);
        } else if (fit.need.cause == DriverNeed::Cause::zstd) {
            broken.hint = fmt::format("build without --compress-mode, or promise driver {}", zstd_driver);
        } else if (fit.need.cause == DriverNeed::Cause::concatenation) {
            broken.hint = fmt::format("build without --concat, or promise driver {}", concatenation_driver);
        }
        return broken;
    }
    std::vector<Target> held;
    for (const CodeGroup* group : fit.left_out) append(held, group->targets());
    sort_unique(held);
    broken.message = fit.grade == Grade::f
                         ? fmt::format("has no code that runs on {} (grade F); its kernels have only {}",
                                       gpu_title(gpu), join(target_names(held)))
                         : fmt::format("has kernels with no code for {} (grade D): {}", gpu_title(gpu),
                                       join_some(kernels_left_out(fit), 5));
    return broken;
}

// A driver that is promised alone holds for the GPUs of its time that the code was built for.
std::vector<Gpu> gpus_to_judge(const GpuBinary& binary, const CudaTables& tables) {
    if (!binary.promise.gpus.empty() || binary.promise.driver == 0) return binary.promise.gpus;
    std::vector<Gpu> native;
    std::vector<Gpu> others;
    for (const Gpu& gpu : tables.gpus) {
        const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
        if (!fit.runs()) continue;
        (fit.grade != Grade::b && gpu.driver <= binary.promise.driver ? native : others).push_back(gpu);
    }
    if (native.empty() && !others.empty()) native.push_back(others.front());
    return native;
}

}  // namespace

std::vector<BrokenPromise> broken_promises(const std::vector<GpuBinary>& binaries, const CudaTables& tables) {
    std::vector<BrokenPromise> all_broken;
    for (const GpuBinary& binary : binaries) {
        if (!binary.judged) continue;
        const int driver = binary.promise.driver;
        for (const Gpu& gpu : gpus_to_judge(binary, tables)) {
            if (keeps(binary, gpu, driver, tables)) continue;
            const std::string beyond = beyond_toolkit(compiler_of(binary.groups), gpu, driver, tables);
            const auto stands_in = [&](const Gpu& other) {
                return another_core_keeps(binaries, binary, other, tables);
            };
            const bool driver_alone = binary.promise.gpus.empty();
            if (!beyond.empty() &&
                (driver_alone ? std::ranges::any_of(tables.gpus, stands_in) : stands_in(gpu))) {
                continue;
            }
            all_broken.push_back(describe(binary, gpu, tables));
            if (!beyond.empty()) {
                all_broken.back().hint =
                    beyond + ": require a core from an older toolkit that keeps this promise";
            }
            if (driver_alone) break;
        }
    }
    return all_broken;
}

Version compiler_of(const std::vector<CodeGroup>& groups) {
    Version newest;
    for (const CodeGroup& group : groups) newest = std::max(newest, group.compiler);
    return newest;
}

Strings kernels_left_out(const GpuFit& fit) {
    Strings names;
    for (const CodeGroup* group : fit.left_out) append(names, map_each(group->kernels, demangle));
    sort_unique(names);
    return names;
}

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

}  // namespace relctl
