#include "cuda/promise.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "cuda/catalog.hpp"

namespace relctl {
namespace {

bool keeps(const Subject& subject, const Gpu& gpu, int driver, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(subject.groups, gpu, tables);
    return fit.runs() && (driver == 0 || fit.min_driver <= driver);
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

bool another_core_keeps(const std::vector<Subject>& subjects, const Subject& excused, const Gpu& gpu,
                        const CudaTables& tables) {
    return std::ranges::any_of(subjects, [&](const Subject& candidate) {
        return candidate.required && candidate.core != excused.core &&
               std::ranges::all_of(subjects, [&](const Subject& part) {
                   return part.core != candidate.core || keeps(part, gpu, excused.promise.driver, tables);
               });
    });
}

std::string add_arch_hint(const Version& compiler, const Gpu& gpu, const CudaTables& tables) {
    if (const std::optional<Arch> arch = mending_arch(compiler, gpu, tables)) {
        return fmt::format("add {} to the arch list ({})", arch->dotted(), mending_flag(*arch));
    }
    return fmt::format(
        "CUDA {} has no machine code for it: use a newer toolkit, or add +PTX to the newest plain arch",
        compiler.first(2).text());
}

Breach describe(const Subject& subject, const Gpu& gpu, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(subject.groups, gpu, tables);
    const Version compiler = compiler_of(subject.groups);
    Breach breach{.subject = subject.name, .hint = add_arch_hint(compiler, gpu, tables)};
    if (fit.runs()) {
        breach.message = fmt::format("needs driver {} on {}, for {}; driver {} is promised", fit.min_driver,
                                     gpu_title(gpu), fit.driver_reason, subject.promise.driver);
        if (gpu.driver > subject.promise.driver) {
            breach.hint = fmt::format("this GPU itself needs driver {}: promise that driver, or not this GPU",
                                      gpu.driver);
        } else if (fit.driver_reason.starts_with("zstd")) {
            breach.hint = fmt::format("build without --compress-mode, or promise driver {}", zstd_driver);
        }
        return breach;
    }
    std::vector<Target> held;
    for (const CodeGroup* group : fit.left_out) append(held, group->targets());
    sort_unique(held);
    breach.message = fit.grade == Grade::f
                         ? fmt::format("has no code that runs on {} (grade F); its kernels have only {}",
                                       gpu_title(gpu), join(target_names(held)))
                         : fmt::format("has kernels with no code for {} (grade D): {}", gpu_title(gpu),
                                       join_some(kernels_left_out(fit), 5));
    return breach;
}

// A driver that is promised alone holds for the GPUs of its time that the code was built for.
std::vector<Gpu> gpus_to_judge(const Subject& subject, const CudaTables& tables) {
    if (!subject.promise.gpus.empty() || subject.promise.driver == 0) return subject.promise.gpus;
    std::vector<Gpu> native;
    std::vector<Gpu> others;
    for (const Gpu& gpu : tables.gpus) {
        const GpuFit fit = fit_gpu(subject.groups, gpu, tables);
        if (!fit.runs()) continue;
        (fit.grade != Grade::b && gpu.driver <= subject.promise.driver ? native : others).push_back(gpu);
    }
    if (native.empty() && !others.empty()) native.push_back(others.front());
    return native;
}

}  // namespace

std::vector<Breach> broken_promises(const std::vector<Subject>& subjects, const CudaTables& tables) {
    std::vector<Breach> breaches;
    for (const Subject& subject : subjects) {
        if (!subject.judged) continue;
        const int driver = subject.promise.driver;
        for (const Gpu& gpu : gpus_to_judge(subject, tables)) {
            if (keeps(subject, gpu, driver, tables)) continue;
            const std::string beyond = beyond_toolkit(compiler_of(subject.groups), gpu, driver, tables);
            const auto stands_in = [&](const Gpu& other) {
                return another_core_keeps(subjects, subject, other, tables);
            };
            const bool driver_alone = subject.promise.gpus.empty();
            if (!beyond.empty() &&
                (driver_alone ? std::ranges::any_of(tables.gpus, stands_in) : stands_in(gpu))) {
                continue;
            }
            breaches.push_back(describe(subject, gpu, tables));
            if (!beyond.empty()) {
                breaches.back().hint =
                    beyond + ": require a core from an older toolkit that keeps this promise";
            }
            if (driver_alone) break;
        }
    }
    return breaches;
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

std::optional<Arch> mending_arch(const Version& compiler, const Gpu& gpu, const CudaTables& tables) {
    const Toolkit* toolkit = find_toolkit(tables, compiler);
    if (toolkit == nullptr) return Arch{.number = gpu.capability};
    const std::vector<Code> cubins = map_each(toolkit->archs, [](const std::string& text) {
        return Code{.target = {.arch = {.number = Arch::parse(text).value_or(Arch{}).number}}};
    });
    const Code* best = pick_code(cubins, gpu, tables);
    return best == nullptr ? std::nullopt : std::optional(best->target.arch);
}

std::string mending_flag(Arch arch) {
    return fmt::format("-gencode arch=compute_{0},code=sm_{0}", arch.text());
}

}  // namespace relctl
