#include "repair/repair.hpp"

#include <fmt/format.h>

#include "artifact/read.hpp"
#include "base/embedded.hpp"
#include "base/host.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "check/file.hpp"
#include "dependencies/derive.hpp"
#include "packaging/wheel_draft.hpp"
#include "platform/library_search.hpp"
#include "rules/checks.hpp"
#include "vendor/bill_of_materials.hpp"

namespace relctl {
namespace {

// The level whose list of system libraries applies.
Policy library_policy(const Verdict& wheel, const std::optional<Platform>& wanted,
                      const std::string& machine) {
    // With no level asked for, the newest has the longest list; the tag then follows from what is used.
    const Platform computed = Platform::parse(wheel.computed).value_or(Platform{});
    Platform platform =
        wanted.value_or(computed.libc == Libc::musl ? computed : Platform{.level = {{2, 99}}});
    platform.machine = machine;
    if (const std::optional<Policy> policy = policy_of(platform)) return *policy;
    throw Error(Exit::usage, fmt::format("{} does not exist for {}", platform.policy(), machine),
                "choose another --policy");
}

Strings tags_for(const Platform& platform) {
    Strings tags{platform.tag()};
    for (const PlatformLevel& level : platform_tables().levels) {
        if (level.libc == platform.libc && level.level == platform.level && !level.alias.empty()) {
            tags.push_back(level.alias + "_" + platform.machine);
        }
    }
    return tags;
}

// Before patching: stripping a file that patchelf has changed can damage it.
void strip(const fs::path& file) {
    const Outcome outcome = run({.arguments = {"strip", "--strip-unneeded", fs::absolute(file).string()}});
    if (outcome.ok()) return;
    throw Error(
        Exit::host,
        fmt::format("strip failed on {}: {}", file.filename().string(), last_lines(outcome.output, 1)),
        "put the binutils for its processor first on PATH, or leave out --strip");
}

class Repair {
public:
    Repair(const RepairOptions& options, fs::path wheel, fs::path scratch)
        : options_(options), wheel_(std::move(wheel)), scratch_(std::move(scratch)) {
        if (!options.policy.empty() && options.policy != "auto") wanted_ = parse_policy(options.policy);
        expected_.external = options.exclude;
        if (options.allows_isa_level)
            expected_.waivers.push_back({.rule = &rule::isa_level, .reason = "--disable-isa-ext-check"});
    }

    Verdict run() {
        Verdict before = check_file(wheel_, expected_);
        // Writing the wheel again would hide damage, so that ends the repair.
        if (std::ranges::any_of(before.findings, [](const Finding& finding) {
                return !finding.is_waivable || finding.rule == &rule::elf_damaged;
            })) {
            return before;
        }
        const std::vector<const MemberFacts*> binaries = before.artifact->binaries();
        if (binaries.empty() || before.artifact->is_for_another_system()) {
            if (options_.allows_pure) return before;
            throw Error(Exit::usage,
                        wheel_.string() + " holds no native code for Linux, so there is nothing to repair",
                        "upload it as it is, or pass --allow-pure-python-wheel");
        }
        const std::string machine = linux_machine(before.claimed.empty() ? "" : before.claimed[0])
                                        .value_or(binaries[0]->elf->machine);

        std::optional<WheelDraft> opened;
        try {
            opened.emplace(wheel_);
        } catch (const Malformed&) {
            if (before.ok()) throw;
            return before;  // Its findings name the cause and the remedy.
        }
        WheelDraft& draft = *opened;
        ArtifactFacts facts = *before.artifact;
        if (options_.strips) strip_binaries(draft, facts);
        vendor(draft, facts, library_policy(before, wanted_, machine));
        WheelName name = draft.name();
        name.project = escaped_name(name.project);
        if (!options_.keeps_tags) name.platforms = choose_tags(oldest_level(facts, machine), machine);
        draft.rename(name);
        expected_.policy = wanted_;
        return check_file(
            draft.write(scratch_, {.time = release_time(),
                                   .threads = usable_processors(),
                                   .level = options_.compression_level.value_or(usual_deflate_level)}),
            expected_);
    }

private:
    void strip_binaries(WheelDraft& draft, const ArtifactFacts& facts) const {
        for (const MemberFacts* binary : facts.binaries()) {
            const fs::path file = scratch_ / "stripped" / binary->name;
            write_file(file, draft.content(binary->name));
            strip(file);
            draft.put_file(binary->name, file, draft.is_executable(binary->name));
        }
    }

    // Changes the draft, and the facts to match.
    void vendor(WheelDraft& draft, ArtifactFacts& facts, const Policy& policy) const {
        std::map<std::string, fs::path> origins;
        const VendorResult result = vendor_libraries(
            {.artifact = facts,
             .folder = options_.library_folder.empty()
                           ? escaped_name(draft.name().project) + options_.folder_suffix.value_or(".libs")
                           : normal_path(options_.library_folder),
             .choice = {.left_out = options_.exclude,
                        .named = options_.include,
                        .takes_rest = true,
                        .policy = policy,
                        .suppliers = VendorChoice::Suppliers::torch,
                        .has_torchs_openmp = uses_torch(facts)},
             .locate =
                 [&](const std::string& name, const SearchPaths& paths) {
                     std::optional<fs::path> found = find_system_library(name, paths);
                     if (found) origins[name] = fs::canonical(*found);
                     return found;
                 },
             .content_of = [&](const std::string& member) { return draft.content(member); },
             .scratch = scratch_ / "patched",
             .hint_if_not_found = "add its folder to LD_LIBRARY_PATH, or leave it outside with --exclude",
             .prepare =
                 [&](const fs::path& copy) {
                     if (options_.strips) strip(copy);
                 }});
        for (const auto& [member, patched] : result.files) {
            draft.put_file(member, patched.file, !draft.has_member(member) || draft.is_executable(member));
            std::erase_if(facts.members, [&](const MemberFacts& old) { return old.name == member; });
            facts.members.push_back({.name = member, .elf = patched.elf});
        }
        std::ranges::sort(facts.members, {}, &MemberFacts::name);
        std::vector<Ingredient> ingredients;
        for (const VendoredLibrary& library : result.libraries) {
            say(fmt::format("vendored {} as {}", library.needed_as, library.member));
            if (!origins.contains(library.needed_as)) continue;
            const fs::path about = scratch_ / "about" / library.sha256;
            relctl::run(
                {.arguments = {"/bin/sh", write_embedded("containers/describe-library.sh", scratch_).string(),
                               origins.at(library.needed_as).string(), about.string()}});
            if (std::optional<Ingredient> package = described_component(about)) {
                package->libraries = {library.member};
                add_ingredient(ingredients, *package);
            }
        }
        add_bill_of_materials(draft, result.libraries, ingredients);
    }

    // Not only symbol versions set it: older levels also leave fewer libraries to the system.
    [[nodiscard]] std::optional<Platform> oldest_level(ArtifactFacts facts,
                                                       const std::string& machine) const {
        facts.kind = ArtifactKind::cores;  // Only its binaries are judged.
        facts.wheel_name.reset();
        facts.merged.reset();
        std::optional<Platform> computed = Platform::parse(judge(facts, expected_).computed);
        if (!computed || computed->libc == Libc::musl) return computed;
        for (const Policy& policy : policies_for(Libc::glibc, machine)) {
            if (policy.platform.level < computed->level) continue;
            Expectations held_to = expected_;
            held_to.policy = policy.platform;
            const auto rules_it_out = [](const Finding& finding) {
                return finding.severity == Severity::error &&
                       (finding.rule == &rule::symbol_version || finding.rule == &rule::external_library);
            };
            if (std::ranges::none_of(judge(facts, held_to).findings, rules_it_out)) return policy.platform;
        }
        return computed;
    }

    // As auditwheel does: the level that was asked for, and an older one too if the wheel earns it.
    [[nodiscard]] Strings choose_tags(const std::optional<Platform>& earned,
                                      const std::string& machine) const {
        Platform chosen =
            wanted_.value_or(earned.value_or(policies_for(Libc::glibc, machine).back().platform));
        chosen.machine = machine;
        Strings tags = tags_for(chosen);
        if (earned && !options_.only_policy && earned->libc == chosen.libc && earned->level < chosen.level) {
            append(tags, tags_for(*earned));
        }
        sort_unique(tags);
        return tags;
    }

    const RepairOptions& options_;
    fs::path wheel_;
    fs::path scratch_;
    std::optional<Platform> wanted_;
    // Whether an index takes the file is for `check` to say.
    Expectations expected_{.tables = builtin_cuda_tables(), .index = Index::other};
};

}  // namespace

Release repair_wheels(const RepairOptions& options) {
    if (!stays_inside("name" + options.folder_suffix.value_or(""))) {
        throw Error(Exit::usage, "--lib-sdir leads outside the wheel", "use a suffix such as .libs");
    }
    if (!stays_inside(options.library_folder)) {
        throw Error(Exit::usage, fmt::format("--lib-dir {} lies outside the wheel", options.library_folder),
                    "use a relative path with no `..`");
    }
    const WorkFolder work("repair");
    Release release;
    for (const fs::path& wheel : find_artifacts(options.wheels)) {
        if (wheel.extension() != ".whl") {
            throw Error(Exit::usage, wheel.string() + " is not a wheel", "name a .whl file");
        }
        release.verdicts.push_back(
            Repair(options, wheel, work.path() / std::to_string(release.verdicts.size())).run());
    }
    publish_if_sound(release, options.out);
    return release;
}

}  // namespace relctl
