#include "rules/judge.hpp"

#include <fmt/format.h>

#include "artifact/builds.hpp"
#include "base/lists.hpp"
#include "dependencies/nvidia_wheels.hpp"
#include "gpu/vendor.hpp"
#include "platform/symbols.hpp"
#include "rules/baseline.hpp"
#include "rules/changes.hpp"
#include "rules/checks.hpp"
#include "rules/metadata.hpp"
#include "rules/trials.hpp"

namespace relctl {
namespace {

std::string machine_of(const ArtifactFacts& artifact, const Expectations& expected) {
    if (artifact.is_for_windows()) return windows_machine;
    for (const std::string& tag : artifact.wheel_name ? artifact.wheel_name->platforms : Strings()) {
        if (const std::optional<std::string> machine = linux_machine(tag)) return *machine;
    }
    if (expected.policy && !expected.policy->machine.empty()) return expected.policy->machine;
    const std::vector<const MemberFacts*> binaries = artifact.binaries();
    return binaries.empty() ? "" : binaries[0]->elf->machine;
}

std::optional<Policy> strictest_claim(const Strings& claimed, const Expectations& expected,
                                      const std::string& machine) {
    std::optional<Platform> oldest;
    std::vector<std::optional<Platform>> claims = map_each(claimed, Platform::parse);
    claims.push_back(expected.policy);
    for (const std::optional<Platform>& claim : claims) {
        if (claim && (!oldest || (claim->libc == oldest->libc && claim->level < oldest->level))) {
            oldest = claim;
        }
    }
    if (!oldest) return std::nullopt;
    oldest->machine = machine;
    return policy_of(*oldest);
}

CheckContext context_of(const ArtifactFacts& facts, const Expectations& expected) {
    CheckContext context{.artifact = facts,
                         .expected = expected,
                         .dependencies = resolve_dependencies(facts),
                         .roles = expected.roles_in(facts),
                         .machine = machine_of(facts, expected),
                         .requirements = declared_requirements(facts),
                         .loading = facts.loading()};
    context.policy =
        strictest_claim(facts.wheel_name.value_or(WheelName()).platforms, expected, context.machine);
    return context;
}

void check_each_binary(const CheckContext& context, Findings& findings) {
    check_platform(context, findings);
    check_libraries(context, findings);
    check_binaries(context, findings);
    check_process(context, findings);
    // The cores alone lack the metadata, the Python code and the other binaries that these go by.
    if (context.artifact.kind != ArtifactKind::cores) check_symbols(context, findings);
}

// A merged wheel is judged as a package here, and each of its builds as native code.
void apply_rules(const CheckContext& context, Findings& findings) {
    const ArtifactFacts& artifact = context.artifact;
    const bool is_package = context.is_wheel() && artifact.build == nullptr;
    if (is_package || artifact.kind == ArtifactKind::sdist) check_archive(context, findings);
    if (!artifact.unreadable.empty()) return;
    if (artifact.kind == ArtifactKind::sdist) {
        check_sdist_metadata(context, findings);
        check_sdist_has_no_core(context, findings);
        return;
    }
    if (is_package) {
        check_wheel_metadata(context, findings);
        check_record(context, findings);
        check_top_level(context, findings);
        check_wheel_variant(context, findings);
        check_merged_builds(context, findings);
    }
    if (!artifact.unreadable_builds.empty()) return;
    if (artifact.is_merged()) {
        check_each_binary(context_of(added_by_merging(artifact), context.expected), findings);
        return;
    }
    if (artifact.is_for_windows()) {
        check_windows_code(context, findings);
        check_python_abi(context, findings);
        check_gpu_code(context, findings);
    }
    if (artifact.is_for_another_system()) return;
    check_each_binary(context, findings);
    if (context.is_wheel()) {
        check_dependencies(context, findings);
        check_python_abi(context, findings);
        check_module_files(context, findings);
        check_torch_abi(context, findings);
        check_framework_abi(context, findings);
    }
    check_gpu_code(context, findings);
    check_cores(context, findings);
}

std::vector<Verdict> judge_builds(const ArtifactFacts& wheel, const Expectations& expected) {
    const std::vector<ArtifactFacts> builds = builds_in(wheel);
    // With no recipe to predict it, the code of one CUDA's build may still keep a promise for another's.
    std::map<std::string, std::vector<GpuBinary>> by_cuda;
    for (const ArtifactFacts& build : builds) {
        if (expected.has_recipe || by_cuda.contains(build.build->cuda)) continue;
        for (const MemberFacts* binary : build.binaries()) {
            if (!binary->has_kernels()) continue;
            by_cuda[build.build->cuda].push_back({.name = binary->name,
                                                  .core = build.build->id,
                                                  .groups = binary->elf->gpu.groups,
                                                  .judged = false});
        }
    }
    return map_each(builds, [&](const ArtifactFacts& build) {
        Expectations own = expected.of_build(build);
        for (const auto& [cuda, binaries] : by_cuda) {
            if (cuda != build.build->cuda) append(own.predicted_cores, binaries);
        }
        return judge(build, own);
    });
}

}  // namespace

void Verdict::relocate(const fs::path& path) {
    ArtifactFacts moved = *artifact;
    moved.path = path.string();
    artifact = std::make_shared<const ArtifactFacts>(std::move(moved));
}

std::vector<const Verdict*> Verdict::parts() const {
    return builds.empty() ? std::vector{this} : map_each(builds, [](const Verdict& each) { return &each; });
}

Exit Verdict::exit() const {
    const bool is_untried = std::ranges::any_of(findings, [](const Finding& each) {
        return each.rule == &rule::untried && each.severity == Severity::error;
    });
    if (is_untried) return Exit::host;
    return ok() ? Exit::ok : Exit::rule;
}

std::vector<Gpu> Verdict::gpus() const {
    std::vector<Gpu> all;
    for (const Vendor vendor : all_vendors) {
        const auto has_code = [&](const MemberFacts* binary) {
            return has_code_of(vendor, binary->elf->gpu.groups);
        };
        if (!std::ranges::contains(promised, vendor, &Gpu::vendor) &&
            std::ranges::none_of(artifact->binaries(), has_code))
            continue;
        append(all, rules_of(vendor).gpus(tables));
    }
    for (const Gpu& gpu : promised) {
        if (!std::ranges::contains(all, gpu.id(), &Gpu::id)) all.push_back(gpu);
    }
    std::ranges::stable_sort(all, {}, [](const Gpu& gpu) { return std::pair(gpu.vendor(), gpu.capability); });
    return all;
}

void load_rule_tables() {
    load_pypi_tables();
    known_pythons();
    glibc_release_with("");
    nvidia_libraries(0);
}

Verdict judge(ArtifactFacts artifact, const Expectations& expected, const Verdict* baseline) {
    Verdict verdict{.artifact = std::make_shared<const ArtifactFacts>(std::move(artifact)),
                    .tables = expected.tables,
                    .promised = expected.promise.gpus,
                    .index = expected.index};
    const ArtifactFacts& facts = *verdict.artifact;
    for (const CoreExpectation& core : expected.cores) append(verdict.promised, core.promise.gpus);
    if (facts.wheel_name) verdict.claimed = facts.wheel_name->platforms;
    verdict.gpu_code = general_code(facts.binaries(), expected);
    const CheckContext context = context_of(facts, expected);

    verdict.builds = judge_builds(facts, expected);
    Findings findings = verdict.builds.empty() ? Findings() : findings_of_builds(verdict.parts());
    apply_rules(context, findings);
    if (facts.is_for_windows()) {
        findings.unproven.push_back(
            {"that its binaries load", "this wheel is not for Linux, so they were only read"});
    } else if (facts.is_for_another_system()) {
        findings.unproven.push_back({"that its binaries load", "this wheel is not for Linux"});
    } else if (facts.kind != ArtifactKind::sdist && facts.unreadable.empty()) {
        verdict.computed = computed_platform(context);
        if (!context.policy && !expected.policy && facts.kind == ArtifactKind::library) {
            findings.unproven.push_back(
                {"its platform",
                 "a library outside a wheel has no platform tag; pass --policy to check it against one"});
        }
    }
    if (baseline != nullptr && facts.unreadable.empty()) {
        compare_with_baseline(*baseline, verdict, findings);
        verdict.changes = changes_since(*baseline, verdict);
    }
    sort_unique(findings.unproven);
    verdict.unproven = std::move(findings.unproven);
    verdict.findings = std::move(findings.all);
    apply_waivers(verdict.findings, expected.waivers);
    fold_by_cause(verdict.findings);
    return verdict;
}

Findings findings_of_builds(const std::vector<const Verdict*>& builds) {
    Findings findings;
    std::map<std::tuple<const Rule*, std::string, std::string>, Strings> ids;
    for (const Verdict* build : builds) {
        append(findings.unproven, build->unproven);
        for (const Finding& each : build->findings) {
            Strings& known = ids[{each.rule, each.path, each.message}];
            if (known.empty()) findings.all.push_back(each);
            if (!std::ranges::contains(known, build->artifact->build->id))
                known.push_back(build->artifact->build->id);
        }
    }
    for (Finding& each : findings.all) {
        const Strings& known = ids.at({each.rule, each.path, each.message});
        if (known.size() < builds.size()) each.message += fmt::format(" (in {})", join_some(known));
    }
    sort_unique(findings.unproven);
    return findings;
}

void apply_waivers(std::vector<Finding>& findings, const std::vector<Waiver>& waivers) {
    for (Finding& finding : findings) {
        const Waiver* waiver = find_first(waivers, [&](const Waiver& each) {
            const auto matches = [&](const std::string& path) { return matches_glob(each.path, path); };
            return each.rule == finding.rule && matches(finding.path) &&
                   std::ranges::all_of(finding.other_paths, matches);
        });
        if (waiver == nullptr || !finding.rule->is_waivable || !finding.is_waivable) continue;
        finding.severity = Severity::warning;
        finding.waived = waiver->reason;
    }
    std::ranges::stable_sort(findings, {}, &Finding::severity);
}

bool is_damage(const Finding& finding) {
    return finding.rule == &rule::elf_damaged ||
           (finding.rule == &rule::zip_structure && !finding.is_waivable);
}

}  // namespace relctl
