#include "rules/baseline.hpp"

#include <algorithm>
#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "gpu/catalog.hpp"
#include "gpu/vendor.hpp"
#include "rules/changes.hpp"
#include "rules/judge.hpp"

namespace relctl {
namespace rule {

const Rule baseline({
    .name = "baseline",
    .topic = Topic::release,
    .finds = "A lost GPU, core or C symbol, or a higher driver or glibc floor. Warns of growth above 10%, of "
             "a merged wheel's lost builds, of "
             "a GPU that now needs PTX, and of newer symbols under an unchanged tag.",
    .why = "Users of the last release lose something when they upgrade.",
    .remedy = "Restore it, or waive the rule.",
});

}  // namespace rule

namespace {

constexpr const char* intended_hint =
    "restore it; if this is intended, waive `baseline` in the recipe or move the baseline";

std::optional<Platform> oldest_of(const Strings& tags) {
    std::optional<Platform> oldest;
    for (const std::string& tag : tags) {
        const std::optional<Platform> platform = Platform::parse(tag);
        if (platform && (!oldest || platform->level < oldest->level)) oldest = platform;
    }
    return oldest;
}

bool report_rise(const Strings& before, const Strings& now, Severity severity, std::string_view what,
                 Findings& findings) {
    const std::optional<Platform> old_floor = oldest_of(before);
    const std::optional<Platform> new_floor = oldest_of(now);
    if (!old_floor || !new_floor || old_floor->libc != new_floor->libc ||
        new_floor->level <= old_floor->level) {
        return false;
    }
    findings.add(severity, rule::baseline, "",
                 fmt::format("the oldest {} that {} needs rose from {} to {}",
                             new_floor->libc == Libc::musl ? "musl" : "glibc", what, old_floor->level.text(),
                             new_floor->level.text()),
                 intended_hint);
    return true;
}

void compare_gpus(const MemberFacts& before, const MemberFacts& now, const Verdict& verdict,
                  Findings& findings) {
    Strings lost;
    Strings slower;
    std::map<std::pair<int, int>, Strings> raised;
    std::vector<Gpu> gpus = joined(verdict.tables.gpus, verdict.tables.amd_gpus);
    std::vector<Gpu> others = verdict.promised;
    for (const Target& target : before.elf->gpu.kernel_targets()) {
        if (const std::optional<Gpu> gpu =
                amd_rules().gpu_named(split_once(target.id, ":").first, verdict.tables))
            others.push_back(*gpu);
    }
    std::ranges::copy_if(others, std::back_inserter(gpus), [known = gpus](const Gpu& gpu) {
        return !std::ranges::contains(known, gpu.id(), &Gpu::id);
    });
    for (const Gpu& gpu : gpus) {
        const GpuFit had = fit_gpu(before.elf->gpu.groups, gpu, verdict.tables);
        const GpuFit has_now = fit_gpu(now.elf->gpu.groups, gpu, verdict.tables);
        if (had.grade == Grade::f) continue;
        if (has_now.grade == Grade::f || (had.runs() && !has_now.runs())) {
            lost.push_back(gpu_title(gpu));
        } else if (has_now.need.driver > had.need.driver) {
            raised[{had.need.driver, has_now.need.driver}].push_back(gpu_title(gpu));
        } else if (had.grade != Grade::b && had.runs() && has_now.grade == Grade::b) {
            slower.push_back(gpu_title(gpu));
        }
    }
    if (!lost.empty()) {
        std::vector<Target> dropped;
        std::ranges::set_difference(before.elf->gpu.kernel_targets(), now.elf->gpu.kernel_targets(),
                                    std::back_inserter(dropped));
        findings.error(
            rule::baseline, now.name,
            fmt::format("it no longer runs on {}{}", join(lost, "; "),
                        dropped.empty() ? "" : ": the baseline had " + join(target_names(dropped))),
            intended_hint);
    }
    for (const auto& [drivers, titles] : raised) {
        findings.error(rule::baseline, now.name,
                       fmt::format("the oldest driver that it needs rose from {} to {} on {}", drivers.first,
                                   drivers.second, join(titles, "; ")),
                       intended_hint);
    }
    if (!slower.empty()) {
        findings.warning(rule::baseline, now.name,
                         fmt::format("{} must now compile PTX at load time", join(slower, "; ")),
                         intended_hint);
    }
}

void compare_binaries(const Verdict& before, const Verdict& now, Findings& findings) {
    std::map<std::string, const MemberFacts*> current;
    for (const MemberFacts* binary : now.artifact->binaries()) current[lasting_name(now, *binary)] = binary;
    const Roles roles = roles_of(before.artifact->binaries());
    for (const MemberFacts* old : before.artifact->binaries()) {
        if (roles.at(old->name) == Role::vendored) continue;
        const auto found = current.find(lasting_name(before, *old));
        const MemberFacts* same_path = now.artifact->member(old->name);
        const MemberFacts* binary = same_path != nullptr && same_path->elf ? same_path
                                    : found != current.end()               ? found->second
                                                                           : nullptr;
        if (binary == nullptr) {
            const bool is_core = old->has_kernels() || before.artifact->member(join_path(
                                                           folder_of(old->name), sidecar_name)) != nullptr;
            findings.add(error_if(is_core), rule::baseline, old->name,
                         fmt::format("the baseline had this {}, and it is gone", is_core ? "core" : "binary"),
                         intended_hint);
            continue;
        }
        compare_gpus(*old, *binary, now, findings);
        Strings lost;
        std::ranges::set_difference(old->elf->c_exports, binary->elf->c_exports, std::back_inserter(lost));
        if (!lost.empty()) {
            findings.error(rule::baseline, binary->name, "it no longer exports " + join_some(lost, 8),
                           intended_hint);
        }
    }
}

void report_lost_builds(const MergedBuilds& before, const MergedBuilds& now, Findings& findings) {
    const auto served = [](const MergedBuild& build) {
        return std::tuple(build.abi_tag, build.torch, split_once(build.cuda, ".").first);
    };
    Strings lost;
    for (const MergedBuild& build : before.builds) {
        if (!std::ranges::contains(now.builds, served(build), served)) lost.push_back(build.id);
    }
    if (!lost.empty())
        findings.warning(rule::baseline, "", "it no longer has the builds " + join_some(lost, 8),
                         intended_hint);
}

// How well a build stands in for one of the last release.
std::tuple<bool, bool, bool> likeness(const Verdict& before, const Verdict& now) {
    const auto traits = [](const Verdict& verdict) {
        const ArtifactFacts& facts = *verdict.artifact;
        return std::tuple(verdict.gpu_code.empty() ? 0 : compiler_of(verdict.gpu_code[0]).part(0),
                          facts.wheel_name.value_or(WheelName()).abis,
                          facts.build != nullptr ? facts.build->torch : "");
    };
    const auto [old_cuda, old_abis, old_torch] = traits(before);
    const auto [cuda, abis, torch] = traits(now);
    return {cuda == old_cuda, abis == old_abis, torch == old_torch};
}

}  // namespace

void compare_with_baseline(const Verdict& before, const Verdict& now, Findings& findings) {
    // Under an unchanged tag, newer symbols cost no user anything yet.
    if (!report_rise(before.claimed, now.claimed, Severity::error, "the tag", findings)) {
        report_rise({before.computed}, {now.computed}, error_if(!oldest_of(now.claimed)), "the binaries",
                    findings);
    }
    for (const Verdict* old : before.parts()) {
        const auto builds = now.parts();
        Findings lost;
        compare_binaries(*old,
                         **std::ranges::max_element(
                             builds, {}, [&](const Verdict* each) { return likeness(*old, *each); }),
                         lost);
        for (const Finding& finding : lost.all) {
            if (std::ranges::none_of(findings.all, [&](const Finding& each) {
                    return each.path == finding.path && each.message == finding.message;
                }))
                findings.all.push_back(finding);
        }
    }
    if (!before.builds.empty() && !now.builds.empty())
        report_lost_builds(*before.artifact->merged, *now.artifact->merged, findings);
    const std::uint64_t old_size = before.artifact->size;
    if (now.artifact->size > old_size + (old_size / 10)) {
        findings.warning(rule::baseline, "",
                         fmt::format("the file grew in size from {} to {}", format_size(old_size),
                                     format_size(now.artifact->size)),
                         "`relctl inspect` shows where the bytes go");
    }
}

}  // namespace relctl
