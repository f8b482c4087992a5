#include "release/assemble.hpp"

#include <fmt/format.h>
#include <future>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "cache/work_folder.hpp"
#include "check/completeness.hpp"
#include "check/file.hpp"
#include "formats/tar/tar.hpp"
#include "gpu/driver.hpp"
#include "packaging/pythons.hpp"
#include "plan/pythons.hpp"
#include "release/backend.hpp"
#include "release/loader.hpp"
#include "release/manifest.hpp"
#include "release/merged_wheel.hpp"
#include "release/wheel_shape.hpp"
#include "rules/checks.hpp"
#include "secrets/scan.hpp"
#include "trial/trial.hpp"

namespace relctl {
namespace {

// relctl did not write them in this run, so it leaves them. `twine upload dist/*` would not.
void warn_of_other_files(const fs::path& out, Release& release) {
    Strings others = names_in(out);
    const Strings ours = file_names_of(release.verdicts);
    std::erase_if(others, [&](const std::string& name) {
        return std::ranges::contains(ours, name) || !public_version_of(name);
    });
    if (others.empty()) return;
    release.findings.push_back(
        {.rule = &rule::filename,
         .severity = Severity::warning,
         .message =
             fmt::format("{} also holds {}, which this run did not write", out.string(), join_some(others)),
         .hint = "before you upload the folder, move away what is not of this release"});
}

using Renaming = std::function<std::string(const std::string&)>;

// The wheel's `.data` folder is named after it, so a variant's name moves what is in there.
std::string in_wheel_named(const WheelName& name, const std::string& member) {
    const auto [top, rest] = split_once(member, "/");
    return matches_glob("*-*.data", top) ? fmt::format("{}-{}.data/{}", name.project, name.version, rest)
                                         : member;
}

void follow_renaming(CoreExpectation& core, const Renaming& new_name) {
    core.library = new_name(core.library);
    for (const auto& [member, role] : std::exchange(core.files, {})) core.files[new_name(member)] = role;
}

// What the gate has read need not be read again, if it looked at the code of every GPU that is promised.
KnownMembers known_members(const std::vector<const GatedCore*>& cores, const Expectations& expected) {
    const auto ids_of = [](const std::vector<Gpu>& gpus) { return map_each(gpus, std::mem_fn(&Gpu::id)); };
    Strings promised = ids_of(expected.promise.gpus);
    for (const CoreExpectation& core : expected.cores) append(promised, ids_of(core.promise.gpus));
    sort_unique(promised);
    KnownMembers known;
    for (const GatedCore* core : cores) {
        if (!std::ranges::is_permutation(promised, ids_of(core->spec->promise.gpus))) continue;
        for (const MemberFacts& member : core->members) {
            if (member.elf) known[{member.name, member.size, member.crc}] = &member;
        }
    }
    return known;
}

// By their hashes. Those of a core that has a wheel are packed already.
std::map<std::string, fs::path> files_to_add(const std::vector<const GatedCore*>& cores) {
    std::map<std::string, fs::path> files;
    for (const GatedCore* core : cores) {
        if (!core->info.wheel.empty()) continue;
        for (const std::string& name : core->info.shipped())
            files[core->info.outputs.at(name)] = core->folder / name;
    }
    return files;
}

class Assembler {
public:
    Assembler(const Plan& plan, const BuildOptions& options, Engines& engines)
        : plan_(plan), options_(options), engines_(engines) {}

    std::vector<Verdict> run(const std::vector<WheelContents>& wheels) {
        for (const WheelContents& wheel : wheels) make_wheel(wheel);
        if (plan_.recipe.wheel.sdist) {
            const WheelContents* plain =
                find_first(wheels, [](const WheelContents& wheel) { return !wheel.spec.variant; });
            make_sdist(source_of(wheels), plain != nullptr ? plain->requirements : Strings());
        }
        try_all();
        return map_each(candidates_, std::mem_fn(&Candidate::verdict));
    }

    // Those that it took beside the cores'.
    [[nodiscard]] const PackageSets& packages() const { return packages_; }

private:
    fs::path from_backend(const BackendRequest& request) {
        BackendResult result = run_backend(plan_, request, options_, engines_, fresh_folder());
        packages_.merge(result.packages);
        return result.file;
    }

    fs::path fresh_folder() { return work_.path() / std::to_string(++folders_); }

    // Where the backend has compiled modules of its own for an abi3 wheel, under too new a Python.
    [[nodiscard]] std::optional<std::string> python_for_modules(const fs::path& made,
                                                                const WheelSpec& wheel) const {
        const std::optional<WheelName> name = WheelName::try_parse(made.filename().string());
        if (!name || name->platforms == Strings{"any"} || (!wheel.abi3 && name->abis != Strings{"abi3"}))
            return std::nullopt;
        const std::string python = wheel.python.value_or(default_python);
        const std::string oldest = oldest_python_from(
            wheel.abi3.value_or(oldest_python_of(*name).value_or(python)), python, plan_.project);
        return oldest != python ? std::optional(oldest) : std::nullopt;
    }

    // Wheels that differ only in their cores share one run of the backend.
    fs::path python_files(const WheelSpec& wheel, const std::vector<const GatedCore*>& cores) {
        for (const GatedCore* core : cores) {
            if (!core->info.wheel.empty()) return core->folder / core->info.wheel;
        }
        if (const auto& pure = plan_.recipe.wheel.pure; wheel.is_pure() && pure && pure->has_own_build())
            return from_backend({.kind = "wheel", .own = *pure});
        fs::path& made = backend_wheels_[wheel.python];
        if (made.empty() || plan_.recipe.wheel.cores_in) {
            const auto run_under = [&](const std::optional<std::string>& python) {
                return from_backend({.kind = "wheel", .python = python, .cores = cores});
            };
            made = run_under(wheel.python);
            if (const std::optional<std::string> older = python_for_modules(made, wheel))
                made = run_under(older);
        }
        return made;
    }

    void require_new_name(const WheelName& name) const {
        if (std::ranges::none_of(candidates_, [&](const Candidate& each) {
                return each.facts().file_name == name.file_name();
            }))
            return;
        throw Error(Exit::usage, fmt::format("two wheels of the plan would both be {}", name.file_name()),
                    "one abi3 wheel serves every later Python: build for one, and set `wheel.abi3`");
    }

    // The Python files of its cores. `base` is set to the wheel that they are from.
    WheelDraft python_draft(const WheelContents& wheel, fs::path& base) {
        WheelDraft draft(base = python_files(wheel.spec, wheel.cores));
        const GatedCore* first = nullptr;
        for (const GatedCore* core : wheel.cores) {
            if (core->info.wheel.empty()) continue;
            if (first != nullptr) merge_python_files(draft, *first, *core);
            if (first == nullptr) first = core;
        }
        return draft;
    }

    MergedDraft shaped(const WheelContents& wheel, fs::path& base) {
        if (!wheel.builds.empty()) {
            return merged_wheel(
                map_each(wheel.builds, [&](const WheelContents& build) { return python_draft(build, base); }),
                plan_, wheel, engines_, fresh_folder());
        }
        WheelDraft draft = python_draft(wheel, base);
        shape_wheel(draft, plan_, wheel);
        return {.draft = std::move(draft)};
    }

    void make_wheel(const WheelContents& wheel) {
        const std::vector<const GatedCore*>& cores = wheel.cores;
        WheelDraft::PackOptions packing{
            .time = release_time(), .threads = options_.jobs, .read_cache = options_.use_cache};
        // The backend keeps one processor busy at most. Merging edits the files.
        auto early =
            std::async(std::launch::async, WheelDraft::deflate_early,
                       files_to_add(wheel.builds.empty() ? cores : std::vector<const GatedCore*>()), packing);
        fs::path base;
        fs::path file;
        std::map<std::string, std::string> renamed;
        try {
            MergedDraft made = shaped(wheel, base);
            WheelDraft& draft = made.draft;
            renamed = std::move(made.renamed);
            packages_.merge(made.packages);
            add_bill_of_materials(draft, wheel);
            if (plan_.recipe.wheel.loader) add_loader(draft, plan_, cores);
            require_new_name(draft.name());
            // A deflated member outlives the run, and the wheel has yet to be searched for secrets.
            packing.write_cache = std::ranges::none_of(draft.member_names(), [&](const std::string& member) {
                return !secrets_.empty() && secrets_.find_in(as_text(draft.content(member)));
            });
            const Stopwatch watch;
            packing.early = early.get();
            file = draft.write(fresh_folder(), packing);
            say(fmt::format("packed {} in {:.2f} s", draft.name().file_name(), watch.seconds()));
            for (const GatedCore* core : cores) {
                if (wheel.builds.empty() &&
                    std::ranges::contains(draft.deflated(),
                                          join_path(core->spec->placement.dest, core->info.library))) {
                    say(core->spec->id + ": compressed its library for the wheel");
                }
            }
        } catch (const Malformed& error) {
            blame_backend(base, error);
        }
        const WheelName name = WheelName::parse(file.filename().string());
        refuse_secrets(file, file.filename().string(), secrets_);
        Expectations expected = expectations_of(plan_, cores);
        expected.index = wheel.spec.index;
        expected.is_being_built = true;
        const Renaming new_name = [&](const std::string& member) {
            const std::string moved = in_wheel_named(name, member);
            return renamed.contains(moved) ? renamed.at(moved) : moved;
        };
        for (CoreExpectation& core : expected.cores) follow_renaming(core, new_name);
        Candidate& candidate = candidates_.emplace_back(
            Candidate{.verdict = check_file(file, expected, known_members(cores, expected)),
                      .expected = expected,
                      .cores = libraries_of(cores, new_name),
                      .compiled = sources_of(cores)});
        describe_cores(candidate, plan_,
                       map_each(cores, [](const GatedCore* core) { return core->spec->id; }));
    }

    // A release that breaks a rule is stopped already, and its dependencies may be large.
    void try_all() {
        if (!std::ranges::all_of(candidates_, &Verdict::ok, &Candidate::verdict)) return;
        const Candidate* sdist = find_first(
            candidates_, [](const Candidate& each) { return each.facts().kind == ArtifactKind::sdist; });
        const bool is_built_from_sdist = std::ranges::any_of(plan_.cores, [](const BuildSpec& core) {
            return core.backend() != nullptr && core.backend()->is_from_sdist;
        });
        for (Candidate& candidate : candidates_) {
            if (is_built_from_sdist && sdist != nullptr) candidate.sdist = sdist->verdict.artifact;
            candidate.project = plan_.recipe.wheel.project;
            if (options_.skips_trial)
                candidate.verdict.unproven.push_back({.what = "that it installs and works",
                                                      .why = "--no-test was given",
                                                      .cause = Unproven::Cause::not_tried});
        }
        if (options_.skips_trial) return;
        TrialSettings settings = trial_settings(plan_, options_.out);
        settings.is_release = true;
        settings.has_gpu = !query_driver(plan_.recipe.tables).devices.empty();
        settings.find_links = options_.find_links;
        settings.use_cache = options_.use_cache;
        settings.jobs = options_.jobs;
        candidates_ = run_trials(std::move(candidates_), settings, engines_);
    }

    static std::optional<Strings> sources_of(const std::vector<const GatedCore*>& cores) {
        Strings sources;
        for (const GatedCore* core : cores) {
            if (core->info.inputs.is_list) return std::nullopt;
            for (const auto& [path, hash] : core->info.inputs.files) sources.push_back(normal_path(path));
        }
        sort_unique(sources);
        return sources;
    }

    static Strings libraries_of(const std::vector<const GatedCore*>& cores, const Renaming& new_name) {
        Strings libraries;
        for (const GatedCore* core : cores) {
            for (const MemberFacts& member : core->members) {
                if (member.elf && member.elf->kind == ElfFacts::Kind::library &&
                    core->roles.at(member.name) != Role::vendored) {
                    libraries.push_back(new_name(member.name));
                }
            }
        }
        return libraries;
    }

    // The wheels state other dependencies than a build of the sdist will, which PEP 643 has it declare.
    void state_requirements(const fs::path& file, const Strings& added) const {
        Headers metadata(read_text(file));
        const Strings requirements =
            requirements_of(metadata, metadata.first("Name").value_or(""), plan_, added);
        if (requirements == metadata.all("Requires-Dist")) return;
        metadata.set("Requires-Dist", requirements);
        // Before version 2.2 every field is dynamic.
        if (Version::parse(metadata.first("Metadata-Version").value_or("")) >= Version{{2, 2}}) {
            Strings dynamic = metadata.all("Dynamic");
            if (!std::ranges::contains(map_each(dynamic, lower), "requires-dist"))
                dynamic.emplace_back("requires-dist");
            metadata.set("Dynamic", dynamic);
        }
        write_file(file, metadata.text());
    }

    // One that a wheel was built from is known to be whole.
    fs::path source_of(const std::vector<WheelContents>& wheels) {
        for (const WheelContents& wheel : wheels) {
            for (const GatedCore* core : wheel.cores) {
                if (core->info.sdist) return core->folder / *core->info.sdist;
            }
        }
        return from_backend({.kind = "sdist", .own = plan_.recipe.wheel.sdist.value()});
    }

    // Backends stamp an sdist with the time and the user, so it is packed again.
    void make_sdist(const fs::path& made, const Strings& requirements) {
        const fs::path tree = fresh_folder();
        const fs::path file = fresh_folder() / made.filename();
        try {
            extract_tar(made, tree);
            if (fs::exists(tree / "PKG-INFO")) state_requirements(tree / "PKG-INFO", requirements);
        } catch (const Malformed& error) {
            blame_backend(made, error);
        }
        fs::create_directories(file.parent_path());
        write_tar(file, {{.folder = tree, .name = made.filename().stem().stem().string()}}, release_time());
        refuse_secrets(file, file.filename().string(), secrets_);
        Expectations expected = expectations_of(plan_, map_each(plan_.cores, std::mem_fn(&BuildSpec::id)));
        expected.is_being_built = true;
        expected.index = plan_.recipe.home_of(plan_.recipe.wheel.sdist);
        candidates_.push_back({.verdict = check_file(file, expected), .expected = expected});
    }

    const Plan& plan_;
    const BuildOptions& options_;
    Engines& engines_;
    const Secrets secrets_ = secrets_of(plan_);
    WorkFolder work_{"assemble"};
    int folders_ = 0;
    std::map<std::optional<std::string>, fs::path> backend_wheels_;
    std::vector<Candidate> candidates_;
    PackageSets packages_;
};

}  // namespace

void require_project(const Plan& plan) {
    if (plan.project.exists) return;
    throw Error(Exit::usage,
                fmt::format("{} holds no pyproject.toml or setup.py",
                            (plan.recipe.source / plan.recipe.wheel.project).string()),
                "set `source`, or `wheel.project`, to the folder of the Python project");
}

void assemble(const Plan& plan, const GatedCores& cores, const BuildOptions& options, Engines& engines,
              Release& release) {
    const std::vector<WheelContents> wheels = choose_wheels(plan, cores, release.findings);
    Findings errors;
    if (wheels.empty()) {
        errors.error(rule::core_missing, "", "none of the planned wheels has its cores",
                     "build them: relctl build" + options.flags);
    }

    Assembler assembler(plan, options, engines);
    if (!wheels.empty()) release.verdicts = assembler.run(wheels);
    check_one_version(file_names_of(release.verdicts), errors);
    if (!errors.all.empty()) {
        if (!wheels.empty())
            errors.all[0].hint = "have the backend and every core's command give one version";
        append(release.findings, errors.all);
        release.verdicts.clear();
        release.exit = Exit::incomplete;
        return;
    }
    check_variant_labels(release.verdicts, errors);
    if (!errors.all.empty()) {
        append(release.findings, errors.all);
        release.verdicts.clear();
        release.exit = Exit::rule;
        return;
    }
    Json manifest = make_manifest(plan, cores, release.verdicts, assembler.packages());
    publish_if_sound(release, options.out);
    if (release.exit != Exit::ok) return;
    warn_of_other_files(options.out, release);
    release.libraries = map_each(libraries_in(cores), ingredient_text);
    try {
        write_manifest(std::move(manifest), cores, options.cores,
                       !plan.unsampled.empty() || !plan.stored.empty(), release);
    } catch (const Error& error) {
        warn(std::string("the manifest was not written: ") + error.what());
    }
}

}  // namespace relctl
