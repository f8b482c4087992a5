#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "platform/tables.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace rule {

const Rule arch_mismatch({
    .name = "arch-mismatch",
    .topic = Topic::gpu_code,
    .finds = "Other targets, or another CUDA major, than the recipe's.",
    .why = "The build ignored its arch list.",
    .remedy = "Set `force_archs`, or have the build honour `CUDAARCHS` or `TORCH_CUDA_ARCH_LIST`.",
});

const Rule core_missing({
    .name = "core-missing",
    .topic = Topic::release,
    .is_waivable = false,
    .finds = "A required core or a planned wheel that is absent. Warns where `require` allows that.",
    .why = "PyPI takes no new file for a release that is 14 days old.",
    .remedy = "Build it.",
});

const Rule core_altered({
    .name = "core-altered",
    .topic = Topic::release,
    .is_waivable = false,
    .finds = "A core's folder whose files, settings or sources are not those of its build.",
    .why = "The wheel would not be what the sources say.",
    .remedy = "Build the core again.",
});

const Rule core_sidecar({
    .name = "core-sidecar",
    .topic = Topic::release,
    .finds = "A `core.json` that is absent, or that disagrees with its binary or the recipe.",
    .why = "Loaders choose a core by it.",
    .remedy = "Build the core again.",
});

const Rule core_in_sdist({
    .name = "core-in-sdist",
    .topic = Topic::release,
    .finds = "A compiled core in an sdist.",
    .why = "It would be installed on any system, unchecked.",
    .remedy = "Exclude it from the sdist.",
});

}  // namespace rule

namespace {

constexpr const char* core_hint = "build the core again with `relctl build`, and leave its files as they are";

// A core's files that the artifact holds.
struct FoundCore {
    const CoreExpectation& expected;
    std::vector<const MemberFacts*> binaries;
    std::vector<Target> targets;
    std::uint64_t size = 0;

    [[nodiscard]] const std::string& path() const {
        return expected.library.empty() ? binaries[0]->name : expected.library;
    }
};

FoundCore find_core(const CheckContext& context, const CoreExpectation& core) {
    FoundCore found{.expected = core};
    for (const MemberFacts& member : context.artifact.members) {
        if (member.name == core.sidecar || context.expected.core_of(member.name) != &core) continue;
        if (core.has_all_native_code && !member.elf) continue;
        found.size += member.size;
        if (!member.elf || !member.elf->is_native()) continue;
        found.binaries.push_back(&member);
        if (!context.is_vendored(member.name)) append(found.targets, member.elf->gpu.cuda_targets());
    }
    sort_unique(found.targets);
    if (!core.library.empty() &&
        !std::ranges::contains(found.binaries, context.artifact.member(core.library))) {
        found.binaries.clear();
    }
    return found;
}

Json sidecar_of(const ArtifactFacts& artifact, const CoreExpectation& core) {
    const MemberFacts* member = artifact.member(core.sidecar);
    if (member == nullptr || !member->text) {
        throw Malformed(member == nullptr ? "it is missing" : "it cannot be read");
    }
    return parse_sidecar(*member->text);
}

void check_sidecar(const ArtifactFacts& artifact, const FoundCore& core, Findings& findings) {
    const std::string& path = core.expected.sidecar;
    try {
        const Json sidecar = sidecar_of(artifact, core.expected);
        const auto has_that_hash = [&](const MemberFacts* binary) {
            return binary->sha256 == text_at(sidecar, "sha256") &&
                   (core.expected.library.empty() || binary->name == core.expected.library);
        };
        if (std::ranges::none_of(core.binaries, has_that_hash)) {
            findings
                .error(rule::core_sidecar, path, fmt::format("its sha256 is not that of {}", core.path()),
                       core_hint)
                .is_waivable = false;
        }
        Json wanted{{"archs", sidecar_archs(core.targets, CodeKind::cubin)},
                    {"ptx", sidecar_archs(core.targets, CodeKind::ptx)}};
        if (core.expected.abi) wanted["abi"] = *core.expected.abi;
        if (!core.expected.cuda.empty()) wanted["cuda"] = core.expected.cuda.first(2).text();
        for (const auto& [key, value] : wanted.items()) {
            const Json given = sidecar.value(key, Json());
            if (value.is_array() && given.is_array() ? std::ranges::is_permutation(value, given)
                                                     : given == value) {
                continue;
            }
            findings.error(rule::core_sidecar, path,
                           fmt::format("it says {} is {}, but the {} has {}", key, given.dump(),
                                       value.is_array() ? "binary" : "recipe", value.dump()),
                           core_hint);
        }
    } catch (const Malformed& error) {
        findings.error(rule::core_sidecar, path, error.what(), core_hint).is_waivable = false;
    }
}

void check_targets(const FoundCore& core, Findings& findings) {
    const bool calls_toolkit = std::ranges::any_of(core.binaries, [](const MemberFacts* binary) {
        return std::ranges::any_of(binary->elf->needed, [](const std::string& library) {
            return supplier_of(library) == Supplier::toolkit || supplier_of(library) == Supplier::driver;
        });
    });
    if (core.targets.empty() && core.expected.may_lack_kernels && calls_toolkit) return;
    std::vector<Target> wanted = core.expected.targets;
    for (const std::vector<Target>& group : core.expected.special_groups) append(wanted, group);
    sort_unique(wanted);
    std::vector<Target> lacking;
    std::vector<Target> extra;
    std::ranges::set_difference(wanted, core.targets, std::back_inserter(lacking));
    std::ranges::set_difference(core.targets, wanted, std::back_inserter(extra));
    Strings differences;
    if (!lacking.empty()) differences.push_back("lack " + join(target_names(lacking)));
    if (!extra.empty()) {
        differences.push_back(
            fmt::format("have {}, which the recipe does not ask for", join(target_names(extra))));
    }
    for (Finding& each : findings.all) {
        // The plan has shown that `archs` keeps the promise, so adding to it is no cure.
        if (!lacking.empty() && each.rule == &rule::gpu_coverage && each.hint.starts_with("add ") &&
            std::ranges::contains(core.binaries, each.path, &MemberFacts::name))
            each.hint = "the build left out targets of `archs`: see the finding arch-mismatch";
    }
    if (!differences.empty()) {
        findings.error(
            rule::arch_mismatch, core.path(),
            core.targets.empty()
                ? fmt::format("{} has no kernel at all, but the recipe asks for {}", core.expected.id,
                              join(target_names(wanted)))
                : fmt::format("the kernels of {} {}", core.expected.id, join(differences, " and ")),
            !core.expected.why_no_kernels.empty() ? core.expected.why_no_kernels
            : core.targets.empty()
                ? "see whether its build needs a switch to compile GPU code, "
                  "or went on after nvcc had failed"
                : "its build ignored the arch list: set `force_archs: true`, make it honour "
                  "CUDAARCHS or TORCH_CUDA_ARCH_LIST, or set `archs` to what it builds");
    }
    for (const MemberFacts* binary : core.binaries) {
        const Version compiler = compiler_of(binary->elf->gpu.groups);
        if (compiler.empty() || core.expected.cuda.empty() ||
            compiler.part(0) == core.expected.cuda.part(0)) {
            continue;
        }
        findings.error(rule::arch_mismatch, binary->name,
                       fmt::format("it was compiled by CUDA {}, but {} is a CUDA {} core", compiler.text(),
                                   core.expected.id, core.expected.cuda.text()),
                       core_hint);
    }
}

}  // namespace

void check_cores(const CheckContext& context, Findings& findings) {
    const Expectations& expected = context.expected;
    bool found_any = false;
    for (const CoreExpectation& wanted : expected.cores) {
        const FoundCore core = find_core(context, wanted);
        if (core.binaries.empty()) {
            if (!wanted.required && context.artifact.member(wanted.sidecar) == nullptr) continue;
            findings.error(rule::core_missing, wanted.library,
                           fmt::format("the core {} is missing", wanted.id),
                           "make the wheel with `relctl build`, from this recipe");
            continue;
        }
        found_any = true;
        if (expected.core_limit && core.size > *expected.core_limit) {
            findings.error(rule::size_limit, core.path(),
                           fmt::format("the core {} is {} ({} bytes); limits.core is {} bytes", wanted.id,
                                       format_size(core.size), core.size, *expected.core_limit),
                           "drop targets (`relctl tune` shows which are redundant), or raise the limit");
        }
        if (!std::ranges::all_of(core.binaries,
                                 [](const MemberFacts* binary) { return binary->elf->is_sound(); })) {
            continue;
        }
        check_targets(core, findings);
        if (!wanted.sidecar.empty()) check_sidecar(context.artifact, core, findings);
    }
    if (expected.needs_some_core && !found_any) {
        findings.error(rule::core_missing, "", "it holds none of the recipe's cores",
                       "build at least one, then assemble");
    }
}

void check_sdist_has_no_core(const CheckContext& context, Findings& findings) {
    for (const MemberFacts& member : context.artifact.members) {
        if (!member.elf || !context.expected.has_recipe) continue;
        const auto is_of = [&](const CoreExpectation& core) {
            return std::ranges::any_of(core.members,
                                       [&](const std::string& glob) {
                                           return matches_glob("*/" + base_name(glob), member.name) &&
                                                  member.name.contains(folder_of(glob));
                                       }) ||
                   (!core.library.empty() && base_name(core.library) == base_name(member.name));
        };
        if (std::ranges::none_of(context.expected.cores, is_of) && !member.has_kernels()) continue;
        findings.error(rule::core_in_sdist, member.name, "an sdist must not carry a compiled core",
                       "remove it from the sources, or exclude it from the sdist");
    }
}

Version compiler_of_member(const CheckContext& context, const MemberFacts& member) {
    Version recorded = compiler_of(member.elf->gpu.groups);
    const CoreExpectation* core = context.expected.core_of(member.name);
    if (core == nullptr || recorded.parts.size() > 2) return recorded;
    try {
        const Version stated =
            Version::parse(text_at(sidecar_of(context.artifact, *core), "compiler")).value_or(recorded);
        return stated.part(0) == recorded.part(0) ? stated : recorded;
    } catch (const Malformed&) {
        return recorded;  // check_cores() reports a bad sidecar.
    }
}

}  // namespace relctl
