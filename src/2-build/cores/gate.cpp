#include "cores/gate.hpp"

#include <fmt/format.h>
#include <ranges>

#include "artifact/read.hpp"
#include "artifact/sidecar.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "compile/remedies.hpp"
#include "cores/staleness.hpp"
#include "rules/checks.hpp"
#include "rules/source_audit.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t most_bytes_read_at_once = 800 << 20;

std::string build_command_for(const std::string& id, const BuildOptions& options) {
    return fmt::format("relctl build --core {}{}", id, options.flags);
}

// Reads the core's files, and returns every way in which they are not what was built.
Strings read_core(const Plan& plan, GatedCore& core, Budget& memory) {
    std::string reading = build_info_name;
    try {
        if (!fs::is_regular_file(core.folder / reading)) return {fmt::format("has no {}", reading)};
        core.info = parse_build_info(read_text(core.folder / reading));
        reading = sidecar_name;
        if (fs::is_regular_file(core.folder / reading)) parse_sidecar(read_text(core.folder / reading));
    } catch (const Malformed& error) {
        return {fmt::format("has an unreadable {}: {}", reading, error.what())};
    }
    const Strings names = map_each(core.info.outputs, [](const auto& output) { return output.first; });
    const auto shipped_name = [&](const std::string& name) {
        return name == sidecar_name ? core.spec->placement.sidecar.value_or("") : name;
    };
    std::vector<std::optional<MemberFacts>> members(names.size());
    parallel_for(names.size(), usable_processors(), [&](std::size_t index) {
        const fs::path file = core.folder / names[index];
        if (!fs::is_regular_file(file) || !is_within(file, core.folder)) return;
        if (std::ranges::contains(core.info.attachments, names[index])) {
            members[index] = {.sha256 = sha256_of_file(file)};
            return;
        }
        const Budget::Claim claim(memory, fs::file_size(file));
        members[index] =
            read_member(join_path(core.spec->placement.dest, shipped_name(names[index])), read_bytes(file),
                        {.kernels = {.tables = plan.recipe.tables, .gpus = core.spec->promise.gpus},
                         .sidecars = {core.spec->placement.sidecar_path().value_or("")}});
    });
    Strings faults;
    for (auto&& [name, member] : std::views::zip(names, members)) {
        if (!member) {
            faults.push_back("has lost its file " + name);
            continue;
        }
        member->executable = core.info.executables.contains(name);
        if (member->sha256 != core.info.outputs.at(name))
            faults.push_back(fmt::format("was altered: {} is not the file that was built", name));
        if (!member->name.empty() && !shipped_name(name).empty() && name != core.info.wheel &&
            name != core.info.sdist)
            core.members.push_back(std::move(*member));
    }
    std::vector<const MemberFacts*> binaries;
    for (const MemberFacts& member : core.members) {
        const bool is_sidecar = member.name == core.spec->placement.sidecar_path();
        core.roles[member.name] = is_sidecar ? Role::sidecar : Role::output;
        if (member.elf && member.elf->is_sound()) binaries.push_back(&member);
    }
    for (const auto& [member, role] :
         roles_of(binaries, core.spec->placement.dest,
                  join_path(core.spec->placement.dest, core.info.library), members_of(core.info.vendored))) {
        core.roles[member] = role;
    }
    return faults;
}

void report_fault(const GatedCore& core, const std::string& fault, const BuildOptions& options,
                  Findings& findings, bool may_be_litter = false) {
    const std::string remedy =
        !files_of_core(core.folder) ? "move its folder away, and build it again"
        : may_be_litter
            ? "build it again from these sources; or, if the new file is not a source, have git ignore it"
            : "build it again from these sources";
    findings.error(rule::core_altered, core.spec->id, fmt::format("the core {} {}", core.spec->id, fault),
                   remedy + ": " + build_command_for(core.spec->id, options));
}

// Every way in which the core is not what the recipe would build now.
void check_staleness(const Plan& plan, const GatedCore& core, const BuildOptions& options,
                     const Strings& logs, Findings& findings) {
    if (core.info.outputs.empty()) return;
    if (core.info.trial && !core.spec->has_trial_archs()) {
        report_fault(core, "was built with --archs, which is only for trying out targets", options, findings);
    } else if (const Strings keys = changed_settings(*core.spec, core.info); !keys.empty()) {
        report_fault(core, "was built from another recipe: it differs in " + join(keys), options, findings);
    }
    if (const Strings pins = plan.lock ? replaced_pins(core.info.packages, plan.lock->sets) : Strings();
        !pins.empty())
        report_fault(core,
                     fmt::format("was built with other tools: {} has {}", plan.lock->file, join_some(pins)),
                     options, findings);
    const SourceChanges changes =
        changed_sources(*core.spec, core.info, ProjectSources::of(plan, options.out), logs);
    if (changes.empty()) return;
    report_fault(
        core,
        "was built from other sources: " + join_some(map_each(changes, std::mem_fn(&SourceChange::text))),
        options, findings,
        core.info.inputs.is_list &&
            std::ranges::contains(changes, SourceChange::Kind::added, &SourceChange::kind));
}

ArtifactFacts facts_of(const std::vector<const GatedCore*>& cores) {
    ArtifactFacts facts{.kind = ArtifactKind::cores};
    std::map<std::string, std::pair<std::string, std::string>> writers;
    for (const GatedCore* core : cores) {
        facts.path += (facts.path.empty() ? "" : ", ") + core->spec->id;
        for (const MemberFacts& member : core->members) {
            const auto [first, is_new] = writers.try_emplace(member.name, core->spec->id, member.sha256);
            if (is_new) facts.members.push_back(member);
            if (is_new ||
                (first->second.second == member.sha256 && core->roles.at(member.name) == Role::vendored))
                continue;
            throw Error(
                Exit::usage,
                fmt::format("{} and {} both write {}", first->second.first, core->spec->id, member.name),
                "put {tag} in `dest`, or give their outputs different names");
        }
    }
    std::ranges::sort(facts.members, {}, &MemberFacts::name);
    return facts;
}

// No rule can read this from a binary, and the trial meets only the code that runs as it is imported.
void check_native_flags(const std::vector<const GatedCore*>& cores, const Plan& plan, Verdict& verdict) {
    for (const GatedCore* core : cores) {
        if (core->info.native_flag.empty()) continue;
        verdict.findings.push_back(
            {.rule = &rule::isa_level,
             .path = join_path(core->spec->placement.dest, core->info.library),
             .message = fmt::format(
                 "{} was compiled with {}, so it may crash on any other processor than the builder's",
                 core->spec->id, core->info.native_flag),
             .hint = "switch that off in the build; for a later processor, pass -march=x86-64-v3 and set "
                     "`support.cpu`"});
    }
    apply_waivers(verdict.findings, plan.recipe.waivers);
}

void audit_sources(const Plan& plan, const std::vector<GatedCore>& cores, Release& release) {
    std::map<std::string, std::vector<Gpu>> promised;
    for (const GatedCore& core : cores) {
        for (const auto& [file, digest] : core.info.inputs.files) {
            if (!core.spec->cuda || !matches_any({"*.cu", "*.cuh", "*.h", "*.hpp"}, file) ||
                !fs::is_regular_file(plan.recipe.source / file)) {
                continue;
            }
            // A group with its own archs is the recipe's word that a plain path stands beside it.
            const bool is_special = std::ranges::any_of(core.spec->groups, [&](const SourceGroup& group) {
                return group.archs != core.spec->archs() &&
                       (std::ranges::contains(group.sources, file) || !file.ends_with(".cu"));
            });
            std::vector<Gpu>& gpus = promised[file];
            if (!is_special && gpus.size() < core.spec->promise.gpus.size()) gpus = core.spec->promise.gpus;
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
    for (const BuildSpec* core : plan.select(only)) {
        if (fs::is_directory(folder / core->id) && !fs::is_empty(folder / core->id)) {
            gated.cores_.push_back({.spec = core, .folder = folder / core->id});
        } else if (core->required) {
            incomplete.error(rule::core_missing, core->id,
                             fmt::format("the core {} is not in {}", core->id, folder.string()),
                             fmt::format("build it with `{}`, or copy its folder there",
                                         build_command_for(core->id, options)));
        } else {
            release.findings.push_back(
                {.rule = &rule::core_missing,
                 .severity = Severity::warning,
                 .path = core->id,
                 .message = fmt::format("the optional core {} is not in {}, so the release goes without it",
                                        core->id, folder.string()),
                 .hint = fmt::format("to have it, run `{}`", build_command_for(core->id, options))});
        }
    }
    if (plan.needs_some_core() && gated.cores_.empty()) {
        incomplete.error(rule::core_missing, "", "none of the recipe's cores is in " + folder.string(),
                         fmt::format("build at least one, such as with `{}`",
                                     build_command_for(plan.cores.at(0).id, options)));
    }
    Budget memory(most_bytes_read_at_once);
    std::vector<Strings> faults(gated.cores_.size());
    parallel_for(faults.size(), std::min(usable_processors(), 4U),
                 [&](std::size_t i) { faults[i] = read_core(plan, gated.cores_[i], memory); });
    Strings logs;
    for (const GatedCore& core : gated.cores_) append(logs, core.info.inputs.logs);
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const GatedCore& core = gated.cores_[i];
        for (const std::string& fault : faults[i]) report_fault(core, fault, options, incomplete);
        check_staleness(plan, core, options, logs, incomplete);
    }
    append(release.findings, incomplete.all);
    if (!incomplete.all.empty()) {
        release.exit = Exit::incomplete;
        return std::nullopt;
    }
    audit_sources(plan, gated.cores_, release);
    std::set<std::vector<const GatedCore*>> judged{{}};
    for (const WheelSpec& wheel : map_each(plan.wheels, std::mem_fn(&WheelSpec::parts)) | std::views::join) {
        const std::vector<const GatedCore*> cores = gated.of(wheel);
        if (!judged.insert(cores).second) continue;
        release.verdicts.push_back(judge(facts_of(cores), expectations_of(plan, cores)));
        check_native_flags(cores, plan, release.verdicts.back());
        if (!release.verdicts.back().ok()) release.exit = Exit::rule;
    }
    return release.exit == Exit::ok ? std::optional(std::move(gated)) : std::nullopt;
}

std::vector<const GatedCore*> GatedCores::of(const WheelSpec& wheel) const {
    std::vector<const GatedCore*> cores;
    for (const GatedCore& core : cores_) {
        if (std::ranges::contains(wheel.cores, core.spec->id)) cores.push_back(&core);
    }
    return cores;
}

Expectations expectations_of(const Plan& plan, const std::vector<const GatedCore*>& cores) {
    Expectations expected =
        expectations_of(plan, map_each(cores, [](const GatedCore* core) { return core->spec->id; }));
    for (CoreExpectation& wanted : expected.cores) {
        const GatedCore& core =
            **std::ranges::find(cores, wanted.id, [](const GatedCore* each) { return each->spec->id; });
        wanted.files = core.roles;
        wanted.members.clear();
        if (std::ranges::none_of(core.members, &MemberFacts::has_kernels))
            wanted.why_no_kernels = switch_remedy(*core.spec, ProjectSources::of(plan, {}));
        wanted.library = join_path(core.spec->placement.dest, core.info.library);
    }
    return expected;
}

std::optional<FileLock> lock_cores(const fs::path& folder) {
    if (!fs::is_directory(folder)) return std::nullopt;
    return FileLock(folder, FileLock::Kind::shared, "another run that is writing a core");
}

}  // namespace relctl
