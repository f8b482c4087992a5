#include "plan/build_spec.hpp"

#include <algorithm>

#include "dependencies/nvidia_wheels.hpp"
#include "platform/tables.hpp"

namespace relctl {

bool BuildSpec::makes_wheel() const {
    if (backend() != nullptr) return true;
    return command() != nullptr && std::ranges::any_of(command()->outputs, [](const std::string& output) {
               return output.ends_with(".whl");
           });
}

GpuBinary predicted_binary(const BuildSpec& core) {
    const Strings& flags = core.groups.at(0).nvcc_flags;
    const bool asks_for_zstd = std::ranges::any_of(flags, [](const std::string& flag) {
        return matches_any({"*-compress-mode=size", "*-compress-mode=balance"}, flag);
    });
    const Cuda cuda = core.cuda.value_or(Cuda());
    CodeGroup group{.compiler = cuda.version};
    for (const Target& target : shipped_targets(core.archs())) {
        group.code.push_back({.target = target,
                              .ptx_isa = target.kind == CodeKind::ptx ? cuda.toolkit.ptx : Version{},
                              .zstd = core.environment.compress || asks_for_zstd});
    }
    return {.name = core.id,
            .core = core.id,
            .groups = {group},
            .promise = core.promise,
            .required = core.required};
}

std::string kernel_family(const BuildSpec& core) {
    return join({core.machine(), core.cuda_version().value_or(Version()).text(),
                 core.environment.image.value_or(""), format_archs(core.archs())});
}

std::string call_family(const BuildSpec& core) { return join({core.name, kernel_family(core)}); }

std::optional<std::string> why_builder_cannot(const BuildSpec& core) {
    if (core.environment.image || !core.cuda || core.cuda->version.part(0) >= 12) return std::nullopt;
    return core.id + ": the built-in builder has CUDA 12 and later, not " + core.cuda->version.text();
}

Json settings_of(const BuildSpec& core, Affects level) {
    Json settings = stored_values(core, level);
    if (const std::optional<Torch>& torch = core.environment.torch) {
        settings["torch_build"] =
            torch->version.text() + (torch->build.cuda ? " for CUDA " + torch->build.cuda->text() : "");
    }
    if (level >= Affects::build) settings.update({{"tag", core.tag}, {"machine", core.machine()}});
    return settings;
}

Strings outside_libraries(const BuildSpec& core) {
    Strings globs = core.placement.external;
    if (!core.placement.derives_requirements) return globs;
    append(globs, platform_tables().torch_libraries);
    if (core.cuda) append(globs, nvidia_libraries(core.cuda->version.part(0)));
    return globs;
}

}  // namespace relctl
