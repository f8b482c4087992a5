#include "compile/own_build.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/interrupt.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/command_variables.hpp"
#include "compile/downloads.hpp"
#include "compile/failure.hpp"
#include "compile/job_calls.hpp"
#include "compile/log_excerpt.hpp"
#include "compile/remedies.hpp"
#include "compile/step_graph.hpp"
#include "formats/elf/layout.hpp"
#include "packaging/mentions.hpp"
#include "packaging/wheel_draft.hpp"
#include "secrets/scan.hpp"
#include "sources/gaps.hpp"
#include "sources/version_variables.hpp"
#include "toolchain/index_settings.hpp"
#include "toolchain/python.hpp"

namespace relctl {
namespace {

constexpr const char* step_name = "command";
constexpr int torch_refused = 97;  // As in python/check_torch.py.

// The cells of a matrix print much the same, and a log needs each line from only one of them.
bool is_from_another_core(const std::string& line, const std::string& core) {
    constexpr std::size_t most_lines_known = 100'000;
    static std::mutex mutex;
    static std::unordered_map<std::size_t, std::size_t> first_cores;
    const std::hash<std::string> hash;
    const std::scoped_lock lock(mutex);
    if (first_cores.size() == most_lines_known) first_cores.clear();
    return first_cores.try_emplace(hash(line), hash(core)).first->second != hash(core);
}

}  // namespace

OwnBuildRun::OwnBuildRun(std::string its, const OwnBuild& settings, Sandbox& sandbox,
                         const ProjectSources& sources, const BuildOptions& options)
    : sandbox_(sandbox),
      sources_(sources),
      options_(options),
      settings_(settings),
      its_(std::move(its)),
      version_variables_(core_.makes_wheel() ? version_variables(snapshot_) : Environment()) {}

BuildOutput OwnBuildRun::run(Pool& pool) {
    warn_of_gaps(snapshot_);
    if (core_.makes_wheel()) require_project_files(snapshot_, sources_.python_project);
    const ResultCache cache(
        [this](const SourceFacts& then) { return changes_between(then, snapshot_.facts); },
        root_.string() + core_.id, options_.why_cores_are_not_reused());
    const Json key = cache_key();
    const std::optional<std::string> untraced = untraced_input();
    std::string reason = untraced.value_or("");
    std::optional<BuildResult> result = untraced ? std::nullopt : cache.restore(key, scratch_, reason);
    BuildOutput output{.was_cached = result.has_value()};
    if (!result) {
        say(fmt::format("{}: running {}, because {}", core_.id, its_, reason));
        result = build(pool);
    }
    // The secrets may be others than when it was cached.
    for (const auto& [name, digest] : result->outputs) {
        refuse_secrets(scratch_ / name, split_once(name, "/").second, sandbox_.secrets());
    }
    if (!output.was_cached && !untraced) cache.store(key, *result, scratch_);
    output.inputs = result->inputs;
    output.packages = parse_lock(result->packages).sets;
    output.linked = result->linked;
    output.seconds[step_name] = result->seconds;
    output.kept = std::move(kept_);

    for (const auto& [name, digest] : result->outputs) {
        const auto [folder, inner] = split_once(name, "/");
        if (folder == "source") output.sdist = scratch_ / name;
        if (name == "native-flag") output.native_flag = read_text(scratch_ / name);
        if (name == "packages.json")
            parse_json_object(read_text(scratch_ / name)).get_to(output.python_packages);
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

std::pair<Outcome, Job> OwnBuildRun::run_in_new_copy(Pool& pool) {
    const PrivateCopy copy(snapshot_, sandbox_.work_folder() / "src", sandbox_.engine());
    Job job;
    Outcome outcome = make_attempts([&] { return run_job(job = make_job(copy, pool.width()), pool); });
    return {std::move(outcome), std::move(job)};
}

bool OwnBuildRun::run_shard(Pool& pool) {
    const auto [outcome, job] = run_in_new_copy(pool);
    if (!outcome.ok() && !pool.shard->excuses(core_.id)) fail(failure_of(outcome, job), outcome, job);
    return outcome.ok();
}

void OwnBuildRun::run_for_effect(Pool& pool) {
    const auto [outcome, job] = run_in_new_copy(pool);
    if (!outcome.ok()) fail(failure_of(outcome, job), outcome, job);
}

void OwnBuildRun::prepare(const std::function<void(const Job&)>& use) {
    const PrivateCopy copy(snapshot_, sandbox_.work_folder() / "src", sandbox_.engine());
    use(as_whole_job(make_job(copy, options_.jobs)));
}

// What the build may read that nothing here can follow.
std::optional<std::string> OwnBuildRun::untraced_input() const {
    if (core_.environment.network) return "a build with `network: true` is never cached as a whole";
    if (!sandbox_.engine().is_isolated()) return "a build with --engine host is never cached as a whole";
    return std::nullopt;
}

Json OwnBuildRun::cache_key() const {
    Json key = sandbox_.identity();
    key.update(settings_of(core_, Affects::build));
    key["repository"] = map_each(snapshot_.histories, [&](const History& history) {
        return fs::relative(history.top, root_).string();
    });
    key["SOURCE_DATE_EPOCH"] = release_time();
    key["version"] = version_variables_;
    // What a backend asks for beyond its stated requirements is known only once it runs.
    if (core_.backend() != nullptr) key["index"] = index_digest();
    return key;
}

// A build that compiles is too slow to run twice, so it is not asked what it would pack. What counts are
// modules, files that the wheel's code opens, and those of a kind that the project's settings name.
void OwnBuildRun::require_whole_project(const fs::path& wheel) const {
    if (!core_.makes_wheel()) {
        if (settings_.inputs.empty()) return;
        throw Error(Exit::usage,
                    core_.id + ": its command makes a wheel, which needs all of the Python project",
                    "name the wheel in `outputs` by a pattern that ends in .whl");
    }
    std::vector<WithheldFile> files;
    Mentions mentions;
    try {
        files = withheld_files(snapshot_, sources_.python_project, WheelDraft(wheel).member_names(),
                               sources_.outputs);
        if (!files.empty()) mentions = mentions_in_code(wheel);
    } catch (const Malformed&) {
        return;  // write_core_folder() reports an unsound wheel.
    }
    const Strings settings = map_each(Strings{"pyproject.toml", "setup.py", "setup.cfg", "MANIFEST.in"},
                                      [&](const std::string& name) {
                                          const fs::path file = root_ / sources_.python_project / name;
                                          return fs::is_regular_file(file) ? read_text(file) : "";
                                      });
    std::erase_if(files, [&](const WithheldFile& file) {
        if (file.path.ends_with(".py")) return !fs::exists(root_ / folder_of(file.path) / "__init__.py");
        const std::string pattern = "*" + fs::path(file.path).extension().string();
        const bool is_data = !matches_any({"*.c", "*.cpp"}, file.path) && pattern != "*" &&
                             !file.may_be_litter &&
                             std::ranges::any_of(settings, [&](const std::string& text) {
                                 return text.contains(pattern) || text.contains(base_name(file.path));
                             });
        return !is_data && !mentions.opened_files.contains(base_name(file.path));
    });
    report_withheld(files);
}

// `width` is how many compilers can run at once.
Job OwnBuildRun::make_job(const PrivateCopy& copy, unsigned width) {
    const Step step = plan_steps(core_, sandbox_.tools(), sandbox_.scratch_in_job()).at(0);
    Job job = sandbox_.job();
    job.folder = copy.mount_in(job);
    job.environment.insert(step.variables.begin(), step.variables.end());
    // torch's build starts no more calls than this, and the queue needs some to choose from.
    const bool is_queued = takes_calls(sandbox_) && !core_.environment.uses_sccache;
    const unsigned calls = is_queued ? width : options_.jobs;
    const unsigned spare = is_queued && core_.environment.torch && calls > 1 ? 2 : 0;
    job.environment.emplace("MAX_JOBS", std::to_string(calls + spare));
    job.environment.emplace("CMAKE_BUILD_PARALLEL_LEVEL", std::to_string(calls));
    for (const auto& [name, value] : version_variables_) {
        if (!core_.environment.env.contains(name)) job.environment[name] = value;
    }
    job.may_change_image = core_.setup_changes_image();
    write_file(scratch_ / "command.sh", add_downloads(job, sandbox_, root_) + step.script());
    if (!settings_.setup.empty()) write_embedded("containers/around-setup.sh", scratch_);
    if (settings_.torch) write_embedded("python/check_torch.py", scratch_);
    if (const std::optional<std::string> warning = torch_list_warning(core_)) warn(*warning);
    job.arguments = {"/bin/sh", "-e", sandbox_.scratch_in_job() + "/command.sh"};
    if (settings_.forces_archs)
        write_file(scratch_ / "force-archs.sh", embedded_files().at("containers/force-archs.sh"), true);
    set_up(copy.root(), job);
    job.on_line = [this](const std::string& line) {
        if (!is_quiet_ && !trim(line).empty() && !is_from_another_core(line, core_.id))
            show_status(fmt::format("{}: {}", core_.id, sandbox_.secrets().hide(line).substr(0, 400)));
    };
    return job;
}

// To be run by hand, with no relctl to take its calls.
Job OwnBuildRun::as_whole_job(const Job& job) const {
    return core_.environment.uses_sccache ? with_sccache(job, sandbox_) : job;
}

BuildResult OwnBuildRun::build(Pool& pool) {
    const PrivateCopy copy(snapshot_, sandbox_.work_folder() / "src", sandbox_.engine());
    std::map<std::string, WatchedFile> watched;
    for (const std::string& file : sources_.own_files) {
        if (fs::is_regular_file(copy.root() / file)) watched.emplace(file, WatchedFile(copy.root() / file));
    }
    const Stopwatch watch;
    Job job;
    const Outcome outcome = make_attempts([&] { return run_job(job = make_job(copy, pool.width()), pool); });
    if (outcome.status == torch_refused && settings_.torch) {
        throw Error(Exit::usage, fmt::format("{}: {}", core_.id, last_lines(outcome.output, 1)),
                    "name a fitting torch in `pip`, or change `torch` or `cuda`");
    }
    BuildResult result{.inputs = snapshot_.facts,
                       .seconds = {{"all", watch.seconds()}},
                       .packages = lock_document({.sets = sandbox_.packages()})};
    sort_unique(linked_);
    result.linked = linked_;
    // A build that never asks git need not run again after a commit or a tag.
    const bool saw_our_copy = !job.may_change_image && sandbox_.shares_files();
    if (saw_our_copy && !copy.history_was_read()) result.inputs.history.clear();
    // What the recipe and the lock mean for this core is in its settings and its packages.
    for (const std::string& file : sources_.own_files) {
        if (watched.contains(file) && (!saw_our_copy || watched.at(file).may_have_been_read())) continue;
        result.inputs.files.erase(file);
        std::erase(result.inputs.executables, file);
        result.inputs.logs.push_back(file);
    }
    const std::optional<Problem> problem =
        outcome.ok() ? collect(copy.root(), result) : failure_of(outcome, job);
    if (problem) fail(*problem, outcome, job);
    if (fs::is_directory(scratch_ / "installed"))
        keep_libraries_to_vendor(scratch_ / "installed", {}, result);
    if (!native_flag_.empty()) {
        write_file(scratch_ / "native-flag", native_flag_);
        result.outputs["native-flag"] = sha256_of_file(scratch_ / "native-flag");
    }
    if (const std::optional<fs::path>& packages = sandbox_.python_folder()) {
        write_file(scratch_ / "packages.json", to_text(installed_versions(*packages)));
        result.outputs["packages.json"] = sha256_of_file(scratch_ / "packages.json");
    }
    return result;
}

void OwnBuildRun::fail(Problem problem, const Outcome& outcome, const Job& job) {
    if (problem.exit == Exit::usage) problem.exit = Exit::build;
    const LogExcerpt excerpt = excerpt_of(outcome.output);
    problem.output = excerpt.text;
    problem.cause = cause_of_failure(core_, problem, outcome.ok() ? "" : excerpt.first_error);
    sandbox_.fail(std::move(problem), outcome.output, as_whole_job(job));
}

Problem OwnBuildRun::failure_of(const Outcome& outcome, const Job& job) const {
    // A build's earlier lines tell of much that it looked for and did without.
    const std::string telling = excerpt_of(outcome.output).text + "\n" + last_lines(outcome.output, 80);
    Problem problem{
        .message = fmt::format("{}: {} failed{}", core_.id, its_,
                               outcome.timed_out ? "" : fmt::format(" with status {}", outcome.status)),
        .hint = likely_remedy({core_, snapshot_, telling, refused_downloads(sandbox_)})};
    if (problem.hint.empty() && outcome.output.contains("building the wheel from the sdist")) {
        problem.hint =
            "it was built from the sdist, as `wheel.sdist` is set: see whether that lacks a file, and "
            "list it in MANIFEST.in or the backend's settings";
    }
    explain_ending(problem, outcome, job, "timeout", options_.jobs);
    return problem;
}

Outcome OwnBuildRun::run_job(const Job& job, Pool& pool) {
    try {
        OwnBuildEnding ending = run_own_build(job, sandbox_, pool, options_.keeps_intermediates);
        kept_ = std::move(ending.kept);
        append(linked_, ending.linked);
        if (!ending.native_flag.empty()) native_flag_ = ending.native_flag;
        return std::move(ending.outcome);
    } catch (const Error&) {
        if (interrupt_signal() != 0) {
            say(fmt::format("{}: {} was stopped, and will start from the beginning{}", core_.id, its_,
                            takes_calls(sandbox_) ? "; what it has compiled is kept" : ""));
        }
        throw;
    }
}

bool OwnBuildRun::is_native_code(const fs::path& path) {
    return fs::is_regular_file(path) &&
           (path.extension() == ".whl" || has_elf_magic(MappedFile(path).bytes()));
}

void OwnBuildRun::keep(const fs::path& file, const std::string& name, BuildResult& result) const {
    copy_contents(file, scratch_ / name);
    result.outputs[name] = sha256_of_file(file);
    if (is_executable(file)) result.executables.insert(name);
}

// The tree is gone by the time of a cache hit.
void OwnBuildRun::keep_libraries_to_vendor(const fs::path& tree, const Strings& except,
                                           BuildResult& result) const {
    for (const std::string& file : core_.placement.vendor.empty() ? Strings() : list_files(tree)) {
        const std::string name = base_name(file);
        if (name.contains(".so") && matches_any(core_.placement.vendor, name) &&
            !std::ranges::contains(except, name) && is_within(tree / file, tree) &&
            is_native_code(tree / file)) {
            keep(tree / file, "built/" + name, result);
        }
    }
}

}  // namespace relctl
