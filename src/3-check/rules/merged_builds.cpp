#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "packaging/pythons.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule merged_builds({
    .name = "merged-builds",
    .topic = Topic::native_code,
    .finds =
        "A [merged wheel](merging.md) that lacks a file of one of its builds, or that allows a Python or "
        "a torch for which it has no build.",
    .why = "pip installs the wheel, and the import fails.",
    .remedy = "Make it again with `relctl build`, and leave its files, tags and requirements as they are.",
});

}  // namespace rule

namespace {

constexpr const char* merged_hint = "make the wheel again with `relctl build`, and do not edit it";

void check_stored_files(const ArtifactFacts& wheel, Findings& findings) {
    std::set<std::string> missing;
    const auto find = [&](const std::string& name, const std::string& user) {
        const MemberFacts* member = wheel.member(name);
        if (member == nullptr && missing.insert(name).second)
            findings.error(rule::merged_builds, name,
                           fmt::format("{} needs {}, which is missing", user, name), merged_hint);
        return member;
    };
    for (const MergedBuild& build : wheel.merged->builds) {
        for (const auto& [name, stored] : build.files) {
            const MemberFacts* stub = find(name, "the build " + build.id);
            const MemberFacts* own = find(stored, "the build " + build.id);
            if (name == stored || find(wheel.merged->picker, name) == nullptr) continue;
            if (stub == nullptr || own == nullptr || !own->elf) continue;
            // One build's file in that place would be given to all.
            if (stub->elf && std::ranges::contains(stub->elf->needed, base_name(wheel.merged->picker)))
                continue;
            if (missing.insert(name).second)
                findings.error(
                    rule::merged_builds, name,
                    "relctl's stub, which picks a build on import, should be here, and this is another file",
                    merged_hint);
        }
    }
}

// Otherwise it could pass for a library that torch brings.
void check_own_libraries(const CheckContext& context, Findings& findings) {
    const MergedBuilds& merged = *context.artifact.merged;
    const Strings kernels = map_each(merged.kernel_libraries, base_name);
    std::set<std::string> names(kernels.begin(), kernels.end());
    for (const MergedBuild& build : merged.builds) {
        for (const auto& [name, stored] : build.files) {
            if (name != stored) names.insert(base_name(stored));
        }
    }
    for (const MemberFacts* binary : context.binaries()) {
        for (const Dependency& each : context.dependencies_of(*binary)) {
            const bool is_sound = each.found != nullptr && (each.found->elf->defined.contains(each.name) ||
                                                            !std::ranges::contains(kernels, each.name));
            if (is_sound || !names.contains(each.name)) continue;
            findings.error(rule::merged_builds, binary->name,
                           fmt::format("it needs the wheel's own {}, which is missing", each.name),
                           merged_hint);
        }
    }
}

void check_torches(const ArtifactFacts& wheel, const WheelName& name, const Strings& held,
                   Findings& findings) {
    const std::string under =
        name.abis[0].starts_with("cp") ? " under Python " + oldest_python_of(name).value_or("") : "";
    const std::optional<DeclaredRequirement> torch = requirement_for(
        declared_requirements(wheel.metadata().value_or(Headers("")), environment_of(name)), "torch");
    if (!torch || torch->is_optional) {
        findings.error(rule::merged_builds, "",
                       "it picks its build by the installed torch, but does not require torch" + under,
                       merged_hint);
        return;
    }
    Strings lacking = map_each(allowed_torches(*torch, name), std::mem_fn(&Version::text));
    std::erase_if(lacking, [&](const std::string& each) { return std::ranges::contains(held, each); });
    if (lacking.empty()) return;
    findings.error(rule::merged_builds, "",
                   fmt::format("`{}` allows torch {}, for which it has no build{}", torch->text,
                               join_some(lacking), under),
                   "build those cells too; requirements cannot tell a free-threaded Python from the ordinary "
                   "one, so both need the same torches");
}

}  // namespace

void check_merged_builds(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& wheel = context.artifact;
    if (const Damage& damage = wheel.unreadable_builds; !damage.empty()) {
        findings
            .error(rule::merged_builds, join_path(wheel.dist_infos().at(0), merged_builds_file),
                   damage.message, damage.hint(merged_hint))
            .is_waivable = false;
    }
    if (!wheel.is_merged()) return;
    check_stored_files(wheel, findings);
    check_own_libraries(context, findings);
    std::map<std::pair<std::string, std::string>, Strings> torches;  // By tags.
    Strings cores;
    for (const MergedBuild& build : wheel.merged->builds) {
        torches[{build.abi_tag == "abi3" ? "" : build.python_tag, build.abi_tag}].push_back(build.torch);
        append(cores, build.cores);
    }
    WheelName name = wheel.wheel_name.value();
    for (const std::string& abi : name.abis) {
        if (std::ranges::contains(wheel.merged->builds, abi, &MergedBuild::abi_tag)) continue;
        findings.error(rule::merged_builds, "",
                       fmt::format("it is tagged {}, and has no build for that", abi), merged_hint);
    }
    for (const auto& [tags, held] : wheel.merged->differ_in("torch") ? torches : decltype(torches)()) {
        if (!tags.first.empty()) name.pythons = {tags.first};
        name.abis = {tags.second};
        check_torches(wheel, name, held, findings);
    }
    for (const CoreExpectation& core : context.expected.cores) {
        if (std::ranges::contains(cores, core.id)) continue;
        findings.error(rule::core_missing, "", fmt::format("the core {} is missing", core.id),
                       "make the wheel with `relctl build`, from this recipe");
    }
}

}  // namespace relctl
