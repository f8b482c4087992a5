#include <fmt/format.h>
#include <ranges>

#include "base/demangle.hpp"
#include "base/lists.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule symbol_version({
    .name = "symbol-version",
    .topic = Topic::native_code,
    .finds = "A symbol or symbol version that the level does not allow, or that is above a recipe's ceiling. "
             "Versions from a vendored library do not count.",
    .why = "On an older system the import fails with a message such as `GLIBCXX_3.4.30 not found`.",
    .remedy = "Build in the built-in builder or a manylinux image.",
});

const Rule platform_tag({
    .name = "platform-tag",
    .topic = Topic::native_code,
    .finds = "Code for another machine, native code in an `any` wheel, or a tag that PyPI refuses.",
    .why = "pip installs a wheel that cannot load.",
    .remedy = "Run `relctl repair`, which gives the wheel the tag that its binaries allow.",
});

}  // namespace rule

namespace {

// What the system must supply. Versions from a library that ships in the artifact do not count.
std::vector<const VersionNeed*> system_needs(const CheckContext& context, const MemberFacts& binary) {
    std::set<std::string> shipped;
    if (const auto dependencies = context.dependencies.find(&binary);
        dependencies != context.dependencies.end()) {
        for (const Dependency& dependency : dependencies->second) {
            if (dependency.found != nullptr) shipped.insert(dependency.name);
        }
    }
    std::vector<const VersionNeed*> needs;
    for (const VersionNeed& need : binary.elf->version_needs) {
        if (!shipped.contains(need.library) && !is_dynamic_loader(need.library)) needs.push_back(&need);
    }
    return needs;
}

std::string needs_text(const VersionNeed& need, Strings symbols) {
    sort_unique(symbols);
    return "needs " + need.version +
           (symbols.empty() ? "" : " for " + join_some(map_each(symbols, demangle), 8));
}

std::string allowance(const Policy& policy, const std::string& version) {
    const auto [family, number] = split_symbol_version(version);
    Version highest;
    for (const std::string& allowed : policy.versions) {
        if (const auto other = split_symbol_version(allowed); other.first == family) {
            highest = std::max(highest, other.second);
        }
    }
    return policy.platform.policy() +
           (highest.empty() || number <= highest ? " does not allow it" : " allows " + highest.text());
}

void check_versions(const CheckContext& context, const Policy& policy, const MemberFacts& binary,
                    Findings& findings) {
    // The newest version of each family sets the level, so it stands for the others.
    std::map<std::string, std::pair<const VersionNeed*, Strings>> worst;
    for (const VersionNeed* need : system_needs(context, binary)) {
        if (policy.allows_version(need->version)) continue;
        const auto [family, number] = split_symbol_version(need->version);
        auto& [newest, symbols] = worst[number.empty() ? need->version : family];
        if (newest == nullptr || split_symbol_version(newest->version).second < number) {
            newest = need;
            symbols.clear();
        }
        if (newest->version == need->version) append(symbols, need->symbols);
    }
    for (const auto& [family, need] : worst) {
        findings
            .error(rule::symbol_version, binary.name,
                   needs_text(*need.first, need.second) + "; " + allowance(policy, need.first->version),
                   fmt::format("build in a {} image or relctl's built-in builder, or claim a newer level",
                               policy.platform.policy()))
            .cause = need.first->version;
    }
    for (const auto& [library, forbidden] : policy.forbidden) {
        if (!std::ranges::contains(binary.elf->needed, library)) continue;
        Strings used;
        std::ranges::set_intersection(binary.elf->imports, forbidden, std::back_inserter(used));
        if (used.empty()) continue;
        findings.error(rule::symbol_version, binary.name,
                       fmt::format("uses {} from {}, which some {} systems lack", join_some(used), library,
                                   policy.platform.policy()),
                       "avoid those symbols, or link that library statically");
    }
}

void check_ceilings(const CheckContext& context, const MemberFacts& binary, Findings& findings) {
    for (const VersionNeed& need : binary.elf->version_needs) {
        const auto [family, number] = split_symbol_version(need.version);
        const auto ceiling = context.expected.ceilings.find(lower(family));
        if (ceiling == context.expected.ceilings.end() || number <= ceiling->second) continue;
        findings.error(rule::symbol_version, binary.name,
                       fmt::format("{}; the recipe's ceiling is {}", needs_text(need, need.symbols),
                                   ceiling->second.text()),
                       "avoid those symbols, or raise the ceiling");
    }
}

void check_tag_set(const CheckContext& context, const WheelName& name, Findings& findings) {
    const std::optional<Platform>& wanted = context.expected.policy;
    const bool has_binaries = !context.artifact.binaries().empty();
    std::set<std::string> machines;
    std::set<Libc> libcs;
    bool meets_policy = false;
    for (const std::string& tag : name.platforms) {
        if (const auto machine = linux_machine(tag)) machines.insert(*machine);
        const std::optional<Platform> platform = Platform::parse(tag);
        if (!platform && has_binaries && tag.contains("linux") && !tag.starts_with("linux_")) {
            findings.error(rule::platform_tag, "", fmt::format("{} is no tag that an installer knows", tag),
                           "retag it with `relctl repair`");
        }
        if (!platform) continue;
        libcs.insert(platform->libc);
        meets_policy =
            meets_policy || (wanted && platform->libc == wanted->libc && platform->level <= wanted->level);
        if (!policy_of(*platform)) {
            findings.add(error_if(has_binaries), rule::platform_tag, "",
                         fmt::format("no policy is known for {}", tag),
                         "use a level that exists for this processor");
        }
    }
    if (wanted && !wanted->machine.empty()) machines.insert(wanted->machine);
    const bool is_dynamic = !context.dependencies.empty();
    if (has_binaries && (machines.size() > 1 || (libcs.size() > 1 && is_dynamic))) {
        findings.error(rule::platform_tag, "",
                       fmt::format("its binaries cannot serve all of {}{}", join(name.platforms),
                                   wanted ? " and the policy" : ""),
                       "make one wheel for each processor and C library");
    } else if (wanted && !libcs.empty() && !meets_policy) {
        findings.warning(rule::platform_tag, "",
                         fmt::format("its tag keeps it from installing on {}", wanted->policy()),
                         fmt::format("retag it: relctl repair --policy {}", wanted->policy()));
    }
}

// A wheel for any platform may carry a DLL for its users on Windows.
void check_for_windows_files(const ArtifactFacts& wheel, const WheelName& name, Findings& findings) {
    for (const MemberFacts& member : wheel.members) {
        if (!matches_any({"*.pyd", "*.dll"}, lower(member.name))) continue;
        findings.add(error_if(member.name.ends_with(".pyd") || !std::ranges::contains(name.platforms, "any")),
                     rule::platform_tag, member.name,
                     "its only native code is for Windows, and the wheel is tagged " + join(name.platforms),
                     "tag it for Windows, as win_amd64");
    }
}

}  // namespace

void check_platform(const CheckContext& context, Findings& findings) {
    const std::optional<WheelName>& name = context.artifact.wheel_name;
    if (name) check_tag_set(context, *name, findings);
    if (name && context.artifact.binaries().empty())
        check_for_windows_files(context.artifact, *name, findings);
    for (const MemberFacts* binary : context.artifact.binaries()) {
        if (name && std::ranges::contains(name->platforms, "any")) {
            findings.error(rule::platform_tag, binary->name,
                           "it is native code, in a wheel that is tagged for any platform",
                           "give the wheel a platform tag: `relctl repair` does");
        } else if (binary->elf->machine != context.machine) {
            findings.error(rule::platform_tag, binary->name,
                           fmt::format("it is built for {}, not {}", binary->elf->machine, context.machine),
                           "leave it out, or ship it in that processor's wheel");
        } else if (context.policy) {
            check_versions(context, *context.policy, *binary, findings);
        } else if (context.expected.policy) {
            findings.error(
                rule::platform_tag, binary->name,
                fmt::format("{} does not exist for {}", context.expected.policy->policy(), context.machine),
                "choose a newer policy");
        }
        check_ceilings(context, *binary, findings);
    }
}

std::string computed_platform(const CheckContext& context) {
    if (context.machine.empty()) return "any";
    std::set<std::string> versions;
    bool needs_musl = false;
    for (const MemberFacts* binary : context.artifact.binaries()) {
        if (binary->elf->machine != context.machine) continue;
        for (const VersionNeed* need : system_needs(context, *binary)) versions.insert(need->version);
        for (const std::string& library : binary->elf->needed) {
            needs_musl = needs_musl || library.starts_with("libc.musl-");
        }
    }
    const auto allows_all = [&](const Policy& policy) {
        return std::ranges::all_of(
            versions, [&](const std::string& version) { return policy.allows_version(version); });
    };
    // Nothing in a musl binary tells its level, so the claim is the best that can be said.
    if (context.policy && context.policy->platform.libc == Libc::musl && allows_all(*context.policy)) {
        return context.policy->platform.tag();
    }
    const std::vector<Policy>& policies =
        policies_for(needs_musl ? Libc::musl : Libc::glibc, context.machine);
    auto newest_first = std::views::reverse(policies);
    const Policy* fitting =
        needs_musl ? find_first(newest_first, allows_all) : find_first(policies, allows_all);
    return fitting != nullptr ? fitting->platform.tag() : "linux_" + context.machine;
}

}  // namespace relctl
