// A core that the project's own build makes.
//
// Nothing tells which files such a build reads, so it is given a private copy, and its result depends on
// all of that copy. The copy also keeps it from changing the user's files, and keeps an output of an
// earlier build by hand from passing for this one's.

#include "compile/command_core.hpp"

#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/embedded.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/command_variables.hpp"
#include "compile/failure.hpp"
#include "compile/launcher.hpp"
#include "compile/result_cache.hpp"
#include "compile/step_graph.hpp"
#include "formats/elf/layout.hpp"
#include "packaging/wheel_draft.hpp"
#include "secrets/scan.hpp"
#include "sources/gaps.hpp"
#include "sources/version_variables.hpp"

namespace relctl {
namespace {

constexpr const char* step_name = "command";
constexpr int torch_refused = 97;  // As in python/check_torch.py.

// Of these sorted files, the one at the path or those under it.
std::span<const std::string> files_at(const std::string& path, const Strings& files) {
    if (path.empty()) return files;
    if (const auto same = std::ranges::equal_range(files, path); !same.empty()) return same;
    return {std::ranges::lower_bound(files, path + '/'),
            std::ranges::lower_bound(files, path + char{'/' + 1})};
}

class CommandBuild {
public:
    CommandBuild(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                 Sandbox& sandbox)
        : core_(core), sources_(sources), options_(options), sandbox_(sandbox) {}

    BuildOutput run() {
        warn_of_gaps(snapshot_);
        if (core_.makes_wheel()) require_project_files(snapshot_, sources_.python_project);
        const Json key = cache_key();
        const std::optional<std::string> untraced = untraced_input();
        std::string reason = untraced.value_or("");
        std::optional<StepResult> result =
            untraced ? std::nullopt : cache_.restore(step_name, key, scratch_, reason);
        BuildOutput output{.was_cached = result.has_value()};
        if (!result) {
            say(fmt::format("{}: running its command, because {}", core_.id, reason));
            result = build();
        }
        // The secrets may be others than when it was cached.
        for (const auto& [name, digest] : result->outputs) {
            refuse_secrets(scratch_ / name, split_once(name, "/").second, sandbox_.secrets());
        }
        if (!output.was_cached && !untraced) cache_.store(step_name, key, *result, scratch_);
        output.inputs = snapshot_.facts;
        output.inputs.history = result->inputs.history;
        output.seconds[step_name] = result->seconds;
        for (const auto& [name, digest] : result->outputs) {
            const auto [folder, inner] = split_once(name, "/");
            if (folder != "outputs") continue;
            if (!inner.ends_with(".whl") || inner.contains('/')) {
                output.files[inner] = scratch_ / name;
            } else if (const fs::path other = std::exchange(output.wheel, scratch_ / name); !other.empty()) {
                throw Error(Exit::build,
                            fmt::format("{}: its command left two wheels, {} and {}", core_.id,
                                        other.filename().string(), inner),
                            "make `outputs` name the project's own");
            }
        }
        if (!output.wheel.empty()) require_whole_project(output.wheel);
        return output;
    }

private:
    // What the command may read that nothing here can follow.
    [[nodiscard]] std::optional<std::string> untraced_input() const {
        if (core_.environment.network) return "what it fetches over the network cannot be traced";
        if (!sandbox_.engine().is_isolated()) return "what it reads of this machine cannot be traced";
        return std::nullopt;
    }

    [[nodiscard]] Json cache_key() const {
        Json key = sandbox_.identity();
        key.update(settings_of(core_, Affects::build));
        key["repository"] = map_each(snapshot_.histories, [&](const History& history) {
            return fs::relative(history.top, root_).string();
        });
        key["SOURCE_DATE_EPOCH"] = release_time();
        key["version"] = version_variables_;
        return key;
    }

    // The command is too slow to run twice, as a backend is, so only modules are known to be missed.
    void require_whole_project(const fs::path& wheel) const {
        if (!core_.makes_wheel()) {
            if (settings_.inputs.empty()) return;
            throw Error(Exit::usage,
                        core_.id + ": its command makes a wheel, which needs all of the Python project",
                        "name the wheel in `outputs` by a pattern that ends in .whl");
        }
        std::vector<WithheldFile> files;
        try {
            files = withheld_files(snapshot_, sources_.python_project, WheelDraft(wheel).member_names(),
                                   sources_.outputs);
        } catch (const Malformed&) {
            return;  // write_core_folder() reports an unsound wheel.
        }
        std::erase_if(files, [&](const WithheldFile& file) {
            return !file.path.ends_with(".py") || !fs::exists(root_ / folder_of(file.path) / "__init__.py");
        });
        report_withheld(files);
    }

    Job make_job(const PrivateCopy& copy) {
        const Step step = plan_steps(core_, sandbox_.tools(), sandbox_.scratch_in_job()).at(0);
        Job job = sandbox_.job();
        job.folder = copy.mount_in(job);
        job.environment.insert(step.variables.begin(), step.variables.end());
        for (const char* name : {"MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"})
            job.environment.emplace(name, std::to_string(options_.jobs));
        for (const auto& [name, value] : version_variables_) {
            if (!core_.environment.env.contains(name)) job.environment[name] = value;
        }
        job.may_change_image = core_.environment.image && !settings_.setup.empty();
        write_file(scratch_ / "command.sh", step.script());
        if (settings_.torch) write_embedded("python/check_torch.py", scratch_);
        if (const std::optional<std::string> warning = torch_list_warning(core_)) warn(*warning);
        job.arguments = {"/bin/sh", "-e", sandbox_.scratch_in_job() + "/command.sh"};
        job.on_line = [this](const std::string& line) {
            if (!trim(line).empty())
                show_status(fmt::format("{}: {}", core_.id, sandbox_.secrets().hide(line).substr(0, 400)));
        };
        return core_.environment.uses_sccache ? with_sccache(std::move(job), sandbox_) : job;
    }

    StepResult build() {
        const PrivateCopy copy(snapshot_, sandbox_.work_folder() / "src", sandbox_.engine());
        copy_ = copy.root();
        // An output of an earlier build by hand must not pass for this one's.
        for (const std::string& pattern : settings_.outputs) {
            for (const std::string& file : files_matching(copy_, {pattern})) {
                if (!is_native_code(copy_ / file)) continue;
                // A pattern that reaches everywhere also meets libraries that the build needs.
                if (pattern.starts_with("**")) {
                    prebuilt_[file] = hash_of_source(copy_ / file);
                } else {
                    fs::remove(copy_ / file);
                }
            }
        }
        const Job job = make_job(copy);
        const Stopwatch watch;
        const Outcome outcome = run_job(job);
        if (outcome.status == torch_refused && settings_.torch) {
            throw Error(Exit::usage, fmt::format("{}: {}", core_.id, last_lines(outcome.output, 1)),
                        "name a fitting torch in `pip`, or change `torch` or `cuda`");
        }
        StepResult result{.inputs = snapshot_.facts, .seconds = {{"all", watch.seconds()}}};
        // A command that never asks git need not run again after a commit or a tag.
        const bool saw_our_copy = !job.may_change_image && sandbox_.engine().shares_files(sandbox_.image());
        if (saw_our_copy && !copy.history_was_read()) result.inputs.history.clear();
        Problem problem{.exit = Exit::build, .output = last_lines(outcome.output)};
        if (outcome.ok()) {
            problem.message = collect_outputs(result);
            problem.hint = "make `outputs` name what the command writes, relative to the source folder";
            if (!prebuilt_.empty()) {
                problem.hint += fmt::format(
                    "; {} came with the sources and counts only if it is rebuilt: delete it, or have git "
                    "ignore it",
                    prebuilt_.begin()->first);
            }
            if (problem.message.empty()) return with_libraries_to_vendor(std::move(result));
        } else {
            problem.message = core_.id + ": its command failed" +
                              (outcome.timed_out ? "" : fmt::format(" with status {}", outcome.status));
            problem.hint =
                fmt::format("it sees {}, {}",
                            settings_.inputs.empty() ? "the files that git does not ignore"
                                                     : "only the files in `inputs`",
                            core_.environment.network ? "and the variables in `env` and `pass_env`"
                                                      : "and has no network unless `network` is true");
            explain_ending(problem, outcome, job, "timeout", options_.jobs);
        }
        sandbox_.fail(problem, outcome.output, job);
    }

    [[nodiscard]] Outcome run_job(const Job& job) const {
        try {
            return sandbox_.engine().run(job);
        } catch (const Error&) {
            if (interrupt_signal() != 0)
                say(core_.id + ": its command was stopped, and will start from the beginning");
            throw;
        }
    }

    static bool is_native_code(const fs::path& path) {
        return fs::is_regular_file(path) &&
               (path.extension() == ".whl" || has_elf_magic(MappedFile(path).bytes()));
    }

    // The copy is gone by the time of a cache hit, so what may be vendored from it is kept too.
    [[nodiscard]] StepResult with_libraries_to_vendor(StepResult result) const {
        for (const std::string& file : core_.placement.vendor.empty() ? Strings() : list_files(copy_)) {
            const std::string name = base_name(file);
            if (!name.contains(".so") || !matches_any(core_.placement.vendor, name) ||
                !is_within(copy_ / file, copy_) || !is_native_code(copy_ / file)) {
                continue;
            }
            copy_contents(copy_ / file, scratch_ / "built" / name);
            result.outputs["built/" + name] = sha256_of_file(copy_ / file);
        }
        return result;
    }

    // Returns what is wrong, if anything.
    std::string collect_outputs(StepResult& result) const {
        std::map<std::string, std::string> origins;
        for (const std::string& pattern : settings_.outputs) {
            Strings matches = files_matching(copy_, {pattern});
            std::erase_if(matches, [&](const std::string& file) {
                return prebuilt_.contains(file) && prebuilt_.at(file) == hash_of_source(copy_ / file);
            });
            if (matches.empty()) {
                return fmt::format("{}: its command ended with status 0, but left no {}", core_.id, pattern);
            }
            for (const std::string& match : expand_glob(copy_, pattern)) {
                // A folder keeps its own name, and what is in it keeps its place.
                const std::size_t start = match.size() - base_name(match).size();
                for (const std::string& file : files_at(match, matches)) {
                    const auto [first, is_new] = origins.emplace(file.substr(start), file);
                    if (!is_new && first->second != file) {
                        return fmt::format("{}: the outputs {} and {} have one name", core_.id, first->second,
                                           file);
                    }
                }
            }
        }
        if (origins.empty()) return core_.id + ": its outputs hold no file";
        // A project may write its own sidecar beside the library, and not think of it as an output.
        const std::string sidecar = join_path(folder_of(origins.begin()->second), sidecar_name);
        if (fs::exists(copy_ / sidecar) && !origins.begin()->first.contains('/')) {
            origins.emplace(sidecar_name, sidecar);
        }
        for (const auto& [name, file] : origins) {
            if (!is_within(copy_ / file, copy_) || !fs::is_regular_file(copy_ / file)) {
                return fmt::format("{}: the output {} is a link to something that is not a file of the build",
                                   core_.id, file);
            }
            copy_contents(copy_ / file, scratch_ / "outputs" / name);
            result.outputs["outputs/" + name] = sha256_of_file(copy_ / file);
            if (is_executable(copy_ / file)) result.executables.insert("outputs/" + name);
        }
        return {};
    }

    const BuildSpec& core_;
    const ProjectSources& sources_;
    const BuildOptions& options_;
    Sandbox& sandbox_;
    const CommandSettings& settings_ = *core_.command();
    const fs::path& root_ = sources_.root;
    const fs::path scratch_ = sandbox_.scratch();
    const Snapshot snapshot_ = take_snapshot(root_, sources_.selection_for(core_));
    const Environment version_variables_ = core_.makes_wheel() ? version_variables(snapshot_) : Environment();
    ResultCache cache_{[this](const SourceFacts& then) { return changes_between(then, snapshot_.facts); },
                       root_.string() + core_.id, options_.use_cache};
    fs::path copy_;
    FileHashes prebuilt_;
};

}  // namespace

BuildOutput run_core_command(const BuildSpec& core, const ProjectSources& sources,
                             const BuildOptions& options, Sandbox& sandbox) {
    return CommandBuild(core, sources, options, sandbox).run();
}

}  // namespace relctl
