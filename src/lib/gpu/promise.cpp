#include "gpu/promise.hpp"

#include <fmt/format.h>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "gpu/catalog.hpp"
#include "gpu/vendor.hpp"

namespace relctl {
namespace {

// The name of a template's instance can fill a screen.
std::string some_kernels_of(const std::vector<const CodeGroup*>& groups) {
    constexpr std::size_t longest = 100;
    return join_some(map_each(kernel_names(groups),
                              [](const std::string& name) {
                                  return name.size() > longest ? name.substr(0, longest) + "..." : name;
                              }),
                     5);
}

bool keeps(const GpuBinary& binary, const Gpu& gpu, int driver, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
    return fit.runs() && (driver == 0 || fit.need.driver <= driver);
}

// Why no arch list could make this toolkit keep the promise. Empty if one could.
std::string beyond_toolkit(const Version& compiler, const Gpu& gpu, int driver, const CudaTables& tables) {
    if (compiler.empty() || gpu.capability == 0) return {};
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
               has_code_of(gpu.vendor(), candidate.groups) &&
               std::ranges::all_of(binaries, [&](const GpuBinary& part) {
                   return part.core != candidate.core || !has_code_of(gpu.vendor(), part.groups) ||
                          keeps(part, gpu, excused.promise.driver, tables);
               });
    });
}

// One library, built with another ROCm, under a name that differs only in its numbers.
bool another_build_keeps(const std::vector<GpuBinary>& binaries, const GpuBinary& excused, const Gpu& gpu,
                         const CudaTables& tables) {
    return std::ranges::any_of(binaries, [&](const GpuBinary& other) {
        return other.required && !other.groups.empty() &&
               other.groups[0].made_by != excused.groups[0].made_by &&
               split(other.name, "0123456789._") == split(excused.name, "0123456789._") &&
               keeps(other, gpu, excused.promise.driver, tables);
    });
}

BrokenPromise describe(const GpuBinary& binary, const Gpu& gpu, const CudaTables& tables) {
    const GpuFit fit = fit_gpu(binary.groups, gpu, tables);
    const Version compiler = compiler_of(binary.groups);
    BrokenPromise broken{.binary = binary.name,
                         .gpu = gpu.id(),
                         .hint = rules_of(gpu.vendor()).hint_for(gpu, compiler, tables)};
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
        } else if (fit.need.cause == DriverNeed::Cause::link) {
            broken.hint = "give the device link the same targets as the files that it links";
        }
        return broken;
    }
    if (!fit.hollow.empty() && fit.hollow.size() == fit.left_out.size()) {
        broken.message = fmt::format("has kernels with no code for {}: {}", gpu_title(gpu),
                                     describe_hollow(fit, gpu, tables));
        // Otherwise it loads an older target's code, and one of its own may be the cure.
        if (pick_code(fit.hollow[0]->code, gpu, tables)->target.arch.number == gpu.capability) {
            broken.hint = hollow_hint(gpu, tables);
        } else {
            broken.hint += ", if their source has a body for it";
        }
        return broken;
    }
    const auto has_entry = [&](const CodeGroup* group) {
        return pick_code(group->code, gpu, tables) != nullptr;
    };
    if (!fit.left_out.empty() && std::ranges::all_of(fit.left_out, has_entry))
        broken.hint = "the binary has that target, but an `#if` in the source leaves those kernels out of it";
    std::vector<Target> held;
    for (const CodeGroup* group : fit.left_out) append(held, group->targets());
    sort_unique(held);
    broken.message = fit.grade == Grade::f && fit.hollow.empty()
                         ? fmt::format("has no code that runs on {}; its kernels have only {}",
                                       gpu_title(gpu), join(target_names(held)))
                         : fmt::format("has kernels with no code for {}: {}", gpu_title(gpu),
                                       some_kernels_of(fit.left_out));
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
            if (!has_code_of(gpu.vendor(), binary.groups) || keeps(binary, gpu, driver, tables) ||
                another_build_keeps(binaries, binary, gpu, tables))
                continue;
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
                    beyond + ": add a core with an older CUDA for this, and list it in `require`";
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

Strings kernel_names(const std::vector<const CodeGroup*>& groups) {
    Strings names;
    for (const CodeGroup* group : groups) append(names, map_each(group->kernels, demangle));
    sort_unique(names);
    return names;
}

std::string describe_hollow(const GpuFit& fit, const Gpu& gpu, const CudaTables& tables) {
    const Code& code = *pick_code(fit.hollow.at(0)->code, gpu, tables);
    return fmt::format("in {}, there is {} in {}", code.target.text(),
                       code.body == Body::traps ? "only a trap or a failed assertion" : "no work",
                       some_kernels_of(fit.hollow));
}

std::string hollow_hint(const Gpu& gpu, const CudaTables& tables) {
    const Arch exact{.number = gpu.capability, .suffix = ArchSuffix::exact};
    return (is_known_arch(tables, exact)
                ? "build for " + exact.dotted() + " if they need its instructions, or "
                : "") +
           "give them a body for this GPU; if the library never launches them on it, waive `gpu-coverage`";
}

}  // namespace relctl
