#include "release/gate.hpp"

#include <fmt/format.h>

#include "base/cache_folder.hpp"
#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "check/read_artifact.hpp"
#include "policy/linkage.hpp"
#include "policy/sidecar.hpp"
#include "policy/source_audit.hpp"

namespace relctl {
namespace {

Strings changed_settings(const Json& then, const Json& now) {
    Strings keys;
    for (const Json* settings : {&then, &now}) {
        for (const auto& [key, value] : settings->items()) {
            if (then.value(key, Json()) != now.value(key, Json())) keys.push_back(key);
        }
    }
    sort_unique(keys);
    return keys;
}

Strings changed_sources(const Plan& plan, const GatedCore& core) {
    Strings changed;
    for (const auto& [file, digest] : core.record.inputs) {
        if (hash_of_source(plan.recipe.source / file) != digest) changed.push_back(file);
    }
    if (!core.plan->command) return changed;
    // With no `inputs`, a new file counts only if it is of a kind that the build had: a job leaves others
    // about.
    const Strings& inputs = core.plan->command->inputs;
    Strings kinds = map_each(core.record.inputs,
                             [](const auto& input) { return fs::path(input.first).extension().string(); });
    sort_unique(kinds);
    const fs::path& source = plan.recipe.source;
    for (const std::string& file :
         inputs.empty() ? project_files(source, {cache_root()}) : files_matching(source, inputs)) {
        const bool counts =
            !inputs.empty() ||
            (matches_any({"*.c", "*.cc", "*.cpp", "*.cu", "*.cuh", "*.h", "*.hpp", "*.py"}, file) &&
             has(kinds, fs::path(file).extension().string()));
        if (counts && !core.record.inputs.contains(file) &&
            !is_within(source / file, core.folder.parent_path())) {
            changed.push_back(file);
        }
    }
    return changed;
}

// Reads the core's files, and returns every way in which it is not what the recipe would build.
Strings read_core(const Plan& plan, GatedCore& core) {
    std::string reading = record_name;
    try {
        if (!fs::is_regular_file(core.folder / reading)) return {fmt::format("has no {}", reading)};
        core.record = parse_core_record(read_text(core.folder / reading));
        reading = sidecar_name;
        if (fs::is_regular_file(core.folder / reading)) parse_sidecar(read_text(core.folder / reading));
    } catch (const Malformed& error) {
        return {fmt::format("has an unreadable {}: {}", reading, error.what())};
    }
    Strings faults;
    for (const auto& [name, digest] : core.record.outputs) {
        const fs::path file = core.folder / name;
        if (!fs::is_regular_file(file) || !is_within(file, core.folder)) {
            faults.push_back("has lost its file " + name);
            continue;
        }
        const std::string shipped = name == sidecar_name ? core.plan->sidecar : name;
        MemberFacts member =
            read_member(join_path(core.plan->dest, shipped), read_bytes(file),
                        {.kernels = {.tables = plan.recipe.tables, .gpus = core.plan->promise.gpus},
                         .sidecars = {join_path(core.plan->dest, core.plan->sidecar)}});
        member.executable = has(core.record.executables, name);
        if (member.sha256 != digest) {
            faults.push_back(fmt::format("was altered: {} is not the file that was built", name));
        }
        if (!shipped.empty() && name != core.record.wheel) core.members.push_back(std::move(member));
    }
    if (core.record.trial && !core.plan->trial) {
        faults.emplace_back("was built with --archs, as a trial");
    } else if (const Strings keys = changed_settings(core.record.settings, settings_of(*core.plan));
               !keys.empty()) {
        faults.push_back(fmt::format("was built from another recipe: it differs in {}", join(keys)));
    }
    if (const Strings files = changed_sources(plan, core); !files.empty()) {
        faults.push_back(fmt::format("was built from other sources: it differs in {}", join_some(files)));
    }
    return faults;
}

ArtifactFacts facts_of(const std::vector<const GatedCore*>& cores) {
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    std::map<std::string, std::pair<std::string, std::string>> writers;
    for (const GatedCore* core : cores) {
        facts.path += (facts.path.empty() ? "" : ", ") + core->plan->id;
        for (const MemberFacts& member : core->members) {
            const auto [first, is_new] = writers.try_emplace(member.name, core->plan->id, member.sha256);
            if (is_new) facts.members.push_back(member);
            if (is_new || (first->second.second == member.sha256 && is_vendored(member.name))) continue;
            throw Error(
                Exit::usage,
                fmt::format("{} and {} both write {}", first->second.first, core->plan->id, member.name),
                "put {tag} in `dest`, or give their outputs different names");
        }
    }
    std::ranges::sort(facts.members, {}, &MemberFacts::name);
    return facts;
}

void audit_sources(const Plan& plan, const std::vector<GatedCore>& cores, Release& release) {
    std::map<std::string, std::vector<Gpu>> promised;
    for (const GatedCore& core : cores) {
        for (const auto& [file, digest] : core.record.inputs) {
            if (core.plan->cuda.empty() || !matches_any({"*.cu", "*.cuh", "*.h", "*.hpp"}, file) ||
                !fs::is_regular_file(plan.recipe.source / file)) {
                continue;
            }
            // A group with its own archs is the recipe's word that a plain path stands beside it.
            const bool is_special = std::ranges::any_of(core.plan->groups, [&](const SourceGroup& group) {
                return group.archs != core.plan->archs() &&
                       (has(group.sources, file) || !file.ends_with(".cu"));
            });
            std::vector<Gpu>& gpus = promised[file];
            if (!is_special && gpus.size() < core.plan->promise.gpus.size()) gpus = core.plan->promise.gpus;
        }
    }
    Findings findings;
    for (const auto& [file, gpus] : promised) {
        audit_source(file, read_text(plan.recipe.source / file), gpus, findings);
    }
    apply_waivers(findings.all, plan.recipe.waivers);
    append(release.findings, findings.all);
}

}  // namespace

std::optional<GatedCores> GatedCores::gate(const Plan& plan, const fs::path& folder, const Strings& only,
                                           Release& release) {
    GatedCores gated;
    Findings incomplete;
    for (const CorePlan* core : plan.select(only)) {
        if (fs::is_directory(folder / core->id) && !fs::is_empty(folder / core->id)) {
            gated.cores_.push_back({.plan = core, .folder = folder / core->id});
        } else if (core->required) {
            incomplete.error(
                "core-missing", core->id, fmt::format("the core {} is not in {}", core->id, folder.string()),
                fmt::format("build it with `relctl build --core {}`, or copy its folder there", core->id));
        }
    }
    if (plan.needs_some_core && gated.cores_.empty()) {
        incomplete.error("core-missing", "", "none of the recipe's cores is in " + folder.string(),
                         "build at least one with `relctl build --core`");
    }
    std::vector<Strings> faults(gated.cores_.size());
    parallel_for(faults.size(), std::min(usable_processors(), 4U),
                 [&](std::size_t i) { faults[i] = read_core(plan, gated.cores_[i]); });
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const std::string& id = gated.cores_[i].plan->id;
        for (const std::string& fault : faults[i]) {
            incomplete.error("core-altered", id, fmt::format("the core {} {}", id, fault),
                             fmt::format("build it again from these sources: relctl build --core {}", id));
        }
    }
    append(release.findings, incomplete.all);
    if (!incomplete.all.empty()) {
        release.exit = Exit::incomplete;
        return std::nullopt;
    }
    audit_sources(plan, gated.cores_, release);
    std::set<std::vector<const GatedCore*>> judged{{}};
    for (const WheelPlan& wheel : plan.wheels) {
        const std::vector<const GatedCore*> cores = gated.of(wheel);
        if (!judged.insert(cores).second) continue;
        release.verdicts.push_back(judge(facts_of(cores), expectations_of(plan, cores)));
        if (!release.verdicts.back().ok()) release.exit = Exit::rule;
    }
    return release.exit == Exit::ok ? std::optional(std::move(gated)) : std::nullopt;
}

std::vector<const GatedCore*> GatedCores::of(const WheelPlan& wheel) const {
    std::vector<const GatedCore*> cores;
    for (const GatedCore& core : cores_) {
        if (has(wheel.cores, core.plan->id)) cores.push_back(&core);
    }
    return cores;
}

Expectations expectations_of(const Plan& plan, const std::vector<const GatedCore*>& cores) {
    Expectations expected =
        expectations_of(plan, map_each(cores, [](const GatedCore* core) { return core->plan->id; }));
    for (CoreExpectation& wanted : expected.cores) {
        const GatedCore& core =
            **std::ranges::find(cores, wanted.id, [](const GatedCore* each) { return each->plan->id; });
        wanted.members =
            map_each(core.members, [](const MemberFacts& member) { return escape_glob(member.name); });
        wanted.library = join_path(core.plan->dest, core.record.library);
    }
    return expected;
}

}  // namespace relctl
