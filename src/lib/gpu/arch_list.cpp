#include "gpu/arch_list.hpp"

#include <array>
#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {
namespace {

std::string names_of(const std::set<Target>& targets) {
    return join(target_names({targets.begin(), targets.end()}), ",");
}

std::optional<std::string> format_stage(Arch stage, const std::set<Target>& targets, Dialect dialect,
                                        bool allow_families) {
    if (dialect == Dialect::rules_cuda) return fmt::format("compute_{}:{}", stage.text(), names_of(targets));
    const bool cubin = targets.contains({.kind = CodeKind::cubin, .arch = stage});
    const bool ptx = targets.contains({.kind = CodeKind::ptx, .arch = stage});
    if (targets.size() != (cubin ? 1U : 0U) + (ptx ? 1U : 0U)) return std::nullopt;
    if (dialect == Dialect::cmake) return stage.text() + (cubin == ptx ? "" : (cubin ? "-real" : "-virtual"));
    if (!cubin || (stage.suffix == ArchSuffix::family && !allow_families)) return std::nullopt;
    return stage.dotted() + (ptx ? "+PTX" : "");
}

std::optional<std::string> format_stages(const ArchList& list, Dialect dialect, bool allow_families) {
    Strings entries;
    for (const auto& [stage, targets] : list.stages) {
        const std::optional<std::string> entry = format_stage(stage, targets, dialect, allow_families);
        if (!entry) return std::nullopt;
        entries.push_back(*entry);
    }
    return join(entries, ";");
}

}  // namespace

std::vector<Target> ArchList::targets() const {
    std::vector<Target> all;
    for (const auto& [stage, targets] : stages) append(all, targets);
    sort_unique(all);
    return all;
}

std::optional<std::string> format_archs(const ArchList& list, Dialect dialect) {
    return dialect == Dialect::nvcc ? join(gencode_flags(list), " ") : format_stages(list, dialect, false);
}

std::optional<std::string> format_dotted(const ArchList& list) {
    return format_stages(list, Dialect::torch, true);
}

std::string format_archs(const ArchList& list) {
    return format_dotted(list).value_or(format_archs(list, Dialect::rules_cuda).value_or(""));
}

// One flag for each target: with no brackets they are safe in an unquoted shell variable. nvcc
// still runs stage 1 once for each virtual arch.
Strings gencode_flags(const ArchList& list) {
    Strings flags;
    for (const auto& [stage, targets] : list.stages) {
        for (const Target& target : targets) {
            flags.push_back(fmt::format("-gencode=arch=compute_{},code={}", stage.text(), target.text()));
        }
    }
    return flags;
}

std::string dialect_name(Dialect dialect) {
    return std::array{"torch", "CMake", "rules_cuda", "nvcc"}.at(static_cast<std::size_t>(dialect));
}

std::vector<Target> shipped_targets(const ArchList& archs) {
    std::vector<Target> targets = archs.targets();
    for (Target& target : targets) {
        if (target.kind == CodeKind::lto) target.kind = CodeKind::cubin;
    }
    sort_unique(targets);
    return targets;
}

}  // namespace relctl
