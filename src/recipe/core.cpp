#include "recipe/core.hpp"

#include "base/lists.hpp"

namespace relctl {

std::vector<Target> CorePlan::shipped_targets(const ArchList& archs) {
    std::vector<Target> targets = archs.targets();
    for (Target& target : targets) {
        if (target.kind == CodeKind::lto) target.kind = CodeKind::cubin;
    }
    sort_unique(targets);
    return targets;
}

bool CorePlan::makes_wheel() const {
    return command && std::ranges::any_of(command->outputs,
                                          [](const std::string& output) { return output.ends_with(".whl"); });
}

Subject predicted_subject(const CorePlan& core) {
    const Strings& flags = core.groups.at(0).nvcc_flags;
    const bool asks_for_zstd = std::ranges::any_of(flags, [](const std::string& flag) {
        return matches_any({"*-compress-mode=size", "*-compress-mode=balance"}, flag);
    });
    CodeGroup group{.compiler = core.cuda};
    for (const Target& target : CorePlan::shipped_targets(core.archs())) {
        group.code.push_back({.target = target,
                              .ptx_isa = target.kind == CodeKind::ptx ? core.toolkit.ptx : Version{},
                              .zstd = core.compile.compress || asks_for_zstd});
    }
    return {.name = core.id,
            .core = core.id,
            .groups = {group},
            .promise = core.promise,
            .required = core.required};
}

std::optional<std::string> builder_lack(const CorePlan& core) {
    if (!core.image.empty() || core.cuda.empty() || core.cuda.part(0) >= 12) return std::nullopt;
    return core.id + ": the built-in builder has CUDA 12 and later, not " + core.cuda.text();
}

bool is_source_file(const std::string& path) {
    return has(Strings{".cu", ".cpp", ".cc", ".cxx", ".c"}, fs::path(path).extension().string());
}

}  // namespace relctl
