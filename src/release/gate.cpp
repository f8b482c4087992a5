#include "release/gate.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "check/read_artifact.hpp"
#include "policy/sidecar.hpp"
#include "policy/source_audit.hpp"
#include "release/staleness.hpp"

namespace relctl {
namespace {

std::string build_command_for(const std::string& id, const BuildOptions& options) {
    return fmt::format("relctl build --core {}{}", id, options.flags);
}

// Reads the core's files, and returns every way in which they are not what was built.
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
        member.executable = core.record.executables.contains(name);
        if (member.sha256 != digest) {
            faults.push_back(fmt::format("was altered: {} is not the file that was built", name));
        }
        if (!shipped.empty() && name != core.record.wheel) core.members.push_back(std::move(member));
    }
    std::vector<const MemberFacts*> binaries;
    for (const MemberFacts& member : core.members) {
        const bool is_sidecar = member.name == join_path(core.plan->dest, core.plan->sidecar);
        core.roles[member.name] = is_sidecar ? Role::sidecar : Role::output;
        if (member.elf && member.elf->is_sound()) binaries.push_back(&member);
    }
    for (const auto& [member, role] :
         roles_of(binaries, core.plan->dest, join_path(core.plan->dest, core.record.library),
                  members_of(core.record.vendored))) {
        core.roles[member] = role;
    }
    return faults;
}

// Every way in which the core is not what the recipe would build now.
Strings staleness_of(const Plan& plan, const GatedCore& core, const BuildOptions& options,
                     const Strings& logs) {
    if (core.record.outputs.empty()) return {};
    Strings faults;
    if (core.record.trial && !core.plan->trial) {
        faults.emplace_back("was built with --archs, as a trial");
    } else if (const Strings keys = changed_settings(*core.plan, core.record); !keys.empty()) {
        faults.push_back(fmt::format("was built from another recipe: it differs in {}", join(keys)));
    }
    if (const Strings changes = changed_sources(plan, *core.plan, core.record, options, logs);
        !changes.empty()) {
        faults.push_back("was built from other sources: " + join_some(changes));
    }
    return faults;
}

std::string hint_for(const GatedCore& core, const std::string& fault, const BuildOptions& options) {
    const std::string command = build_command_for(core.plan->id, options);
    if (!files_of_core(core.folder)) return "move its folder away, and build it again: " + command;
    const bool may_be_litter = core.record.inputs.is_list && contains(fault, " is new");
    return std::string(may_be_litter ? "have git ignore a new file that is no source, or " : "") +
           "build it again from these sources: " + command;
}

ArtifactFacts facts_of(const std::vector<const GatedCore*>& cores) {
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    std::map<std::string, std::pair<std::string, std::string>> writers;
    for (const GatedCore* core : cores) {
        facts.path += (facts.path.empty() ? "" : ", ") + core->plan->id;
        for (const MemberFacts& member : core->members) {
            const auto [first, is_new] = writers.try_emplace(member.name, core->plan->id, member.sha256);
            if (is_new) facts.members.push_back(member);
            if (is_new ||
                (first->second.second == member.sha256 && core->roles.at(member.name) == Role::vendored))
                continue;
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
        for (const auto& [file, digest] : core.record.inputs.files) {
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

std::optional<GatedCores> GatedCores::gate(const Plan& plan, const BuildOptions& options, const Strings& only,
                                           Release& release) {
    const fs::path& folder = options.cores;
    GatedCores gated;
    Findings incomplete;
    for (const CorePlan* core : plan.select(only)) {
        if (fs::is_directory(folder / core->id) && !fs::is_empty(folder / core->id)) {
            gated.cores_.push_back({.plan = core, .folder = folder / core->id});
        } else if (core->required) {
            incomplete.error("core-missing", core->id,
                             fmt::format("the core {} is not in {}", core->id, folder.string()),
                             fmt::format("build it with `{}`, or copy its folder there",
                                         build_command_for(core->id, options)));
        } else {
            release.findings.push_back(
                {.rule = "core-missing",
                 .severity = Severity::warning,
                 .path = core->id,
                 .message = fmt::format("the optional core {} is not in {}, so the release goes without it",
                                        core->id, folder.string()),
                 .hint = fmt::format("to have it, run `{}`", build_command_for(core->id, options))});
        }
    }
    if (plan.needs_some_core && gated.cores_.empty()) {
        incomplete.error("core-missing", "", "none of the recipe's cores is in " + folder.string(),
                         fmt::format("build at least one, such as with `{}`",
                                     build_command_for(plan.cores.at(0).id, options)));
    }
    std::vector<Strings> faults(gated.cores_.size());
    parallel_for(faults.size(), std::min(usable_processors(), 4U),
                 [&](std::size_t i) { faults[i] = read_core(plan, gated.cores_[i]); });
    Strings logs;
    for (const GatedCore& core : gated.cores_) append(logs, core.record.inputs.logs);
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const GatedCore& core = gated.cores_[i];
        append(faults[i], staleness_of(plan, core, options, logs));
        for (const std::string& fault : faults[i]) {
            incomplete.error("core-altered", core.plan->id,
                             fmt::format("the core {} {}", core.plan->id, fault),
                             hint_for(core, fault, options));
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
        wanted.files = core.roles;
        wanted.members.clear();
        wanted.library = join_path(core.plan->dest, core.record.library);
    }
    return expected;
}

}  // namespace relctl
