#include "rules/expectations.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"

namespace relctl {

std::vector<CodeGroup> CoreExpectation::without_special(std::vector<CodeGroup> groups) const {
    std::erase_if(groups, [&](const CodeGroup& group) {
        return std::ranges::contains(special_groups, group.targets());
    });
    return groups;
}

std::string Expectations::how_to_set(const std::string& key, const std::string& flag) const {
    return has_recipe ? fmt::format("set `{}` in the recipe", key)
                      : fmt::format("pass {} to `relctl check`", flag);
}

const CoreExpectation* Expectations::core_of(const std::string& member) const {
    // Cores that share a folder may share a glob too, but never a main library.
    if (const auto* core = find_first(cores, [&](const auto& each) { return each.library == member; })) {
        return core;
    }
    const auto* listed = find_first(cores, [&](const CoreExpectation& core) {
        return core.files.contains(member) ||
               (!core.has_all_native_code && matches_any(core.members, member));
    });
    return listed != nullptr ? listed : find_first(cores, std::mem_fn(&CoreExpectation::has_all_native_code));
}

Expectations Expectations::of_build(const ArtifactFacts& view) const {
    const MergedBuild& build = *view.build;
    Expectations own = *this;
    own.supplies = std::exchange(own.supplies_of_builds, {})[build.id];
    std::erase_if(own.cores,
                  [&](const CoreExpectation& core) { return !std::ranges::contains(build.cores, core.id); });
    return own;
}

Roles Expectations::roles_in(const ArtifactFacts& artifact) const {
    const std::vector<const MemberFacts*> binaries = artifact.binaries();
    Roles roles = roles_of(binaries);
    for (const CoreExpectation& core : cores) {
        std::vector<const MemberFacts*> own;
        std::ranges::copy_if(binaries, std::back_inserter(own),
                             [&](const MemberFacts* each) { return core_of(each->name) == &core; });
        for (const auto& [member, role] :
             core.files.empty() ? roles_of(own, core.dest, core.library) : core.files) {
            roles[member] = role;
        }
    }
    return roles;
}

std::string denial_message(const Denial& denial, const std::vector<Target>& targets,
                           const CudaTables& tables) {
    std::vector<Code> rest;
    for (const Target& target : targets) {
        if (target != denial.target) rest.push_back({.target = target});
    }
    const int capability = denial.target.arch.number;
    const Code* instead = pick_code(rest, tables.gpu_of(capability), tables);
    return fmt::format("{} is denied: {}. Without it, a {} GPU {}", denial.target.text(), denial.reason,
                       capability_text(capability),
                       instead != nullptr ? "loads " + instead->target.text() : "has no code to load");
}

}  // namespace relctl
