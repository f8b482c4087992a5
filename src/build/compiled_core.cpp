// A core that relctl compiles: take from the cache what it has, and run a ninja graph of the rest.
#include <fmt/format.h>
#include <set>

#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "build/commands.hpp"
#include "build/failure.hpp"
#include "build/graph.hpp"
#include "build/launcher.hpp"
#include "build/product.hpp"
#include "build/step_inputs.hpp"
#include "engine/helpers.hpp"
#include "engine/secrets.hpp"

namespace relctl {
namespace {

constexpr const char* link_step = "link";

struct Task {
    Unit unit;
    std::optional<StepResult> result;
    Chain chain;
    Json seconds = Json::object();
};

class Compilation {
public:
    Compilation(Workshop& workshop, const JobSlots& slots, bool keep_intermediates)
        : workshop_(workshop), slots_(slots), keep_intermediates_(keep_intermediates) {}

    Product run() {
        restore_objects();
        std::string reason;
        if (pending_.empty()) link_ = cache_.restore(link_step, link_key(), scratch_, reason);
        Product product{.files = {{core_.library, scratch_ / linked_library}},
                        .was_cached = link_.has_value()};
        if (!link_) {
            if (pending_.empty()) say(fmt::format("{}: linking, because {}", core_.id, reason));
            plan_steps();
            run_graph();
        }
        for (const Task& task : tasks_) add_to(product, task.unit.source, task.result);
        add_to(product, link_step, link_);
        return product;
    }

private:
    void add_to(Product& product, const std::string& name, const std::optional<StepResult>& result) const {
        if (!result) {
            throw Error(Exit::build, fmt::format("{}: ninja ended without building {}", core_.id, name),
                        "run again");
        }
        product.seconds[name] = result->seconds;
        for (const auto& [file, digest] : result->inputs.files) {
            if (stays_inside(file) && !digest.empty()) product.inputs[file] = digest;
        }
    }

    [[nodiscard]] Json unit_key(const Unit& unit) const {
        Json key = identity_;
        Strings command = compile_command(workshop_, unit, "/build");
        std::erase_if(command, [](const std::string& flag) { return flag.starts_with("-gencode="); });
        key["flags"] = command;
        key["targets"] = unit.is_cuda() ? gencode_flags(unit.group->archs) : Strings();
        key["device link"] = unit.is_cuda() && core_.compile.lto;
        return key;
    }

    [[nodiscard]] Json link_key() const {
        Json key = identity_;
        key["flags"] = link_commands(workshop_, units_, "/build");
        key["objects"] =
            map_each(tasks_, [](const Task& task) { return task.result.value_or(StepResult{}).outputs; });
        return key;
    }

    void restore_objects() {
        tasks_ = map_each(units_, [](const Unit& unit) { return Task{.unit = unit}; });
        std::map<std::string, Strings> sources_by_reason;
        for (Task& task : tasks_) {
            std::string reason;
            task.result = cache_.restore(task.unit.source, unit_key(task.unit), scratch_, reason);
            if (task.result) continue;
            pending_.push_back(&task);
            sources_by_reason[keep_intermediates_ ? "its PTX and cubins are wanted" : reason].push_back(
                task.unit.source);
        }
        for (const auto& [reason, sources] : sources_by_reason) {
            say(fmt::format("{}: compiling {}: {}", core_.id, join_some(sources), reason));
        }
        // The longest first, so that none is left running alone at the end.
        std::map<const Task*, std::pair<double, std::uint64_t>> weights;
        for (const Task* task : pending_) {
            weights[task] = {cache_.last_seconds(task->unit.source),
                             fs::file_size(root_ / task->unit.source) * (task->unit.is_cuda() ? 100 : 1)};
        }
        std::ranges::stable_sort(pending_, std::greater(), [&](const Task* task) { return weights[task]; });
    }

    [[nodiscard]] Job job_with_sources() const {
        Job job = workshop_.job();
        job.mounts.push_back(source_mount_);
        if (workshop_.engine.shares_files(workshop_.image)) return job;
        // Another machine is sent only what a build could want.
        Strings files = project_files(root_, workshop_.options.result_folders());
        Strings folders = core_.compile.include_dirs;
        std::erase_if(folders,
                      [](const std::string& folder) { return folder == "." || folder.starts_with('/'); });
        append(files, files_matching(root_, folders));
        append(files, map_each(units_, std::mem_fn(&Unit::source)));
        std::set<std::string> sent;
        for (std::string path : files) {
            for (; !path.empty() && sent.insert(path).second; path = folder_of(path)) {
            }
        }
        job.mounts.back().skip = [sent](const std::string& path) { return !sent.contains(path); };
        return job;
    }

    [[nodiscard]] bool can_split(const Unit& unit) const {
        return unit.is_cuda() && !core_.compile.clang && core_.launcher.empty() &&
               scratch_in_job_.find_first_of("$`\"\\") == std::string::npos;
    }

    [[nodiscard]] std::string depfiles_of(const Unit& unit) const {
        return join_path(scratch_in_job_, "depfiles/" + unit.name + ".");
    }
    [[nodiscard]] std::string keep_folder(const Unit& unit) const {
        return join_path(scratch_in_job_, "keep/" + unit.name);
    }

    void ask_nvcc_for_steps() {
        std::string script;
        for (const Task* task : pending_) {
            if (!can_split(task->unit)) continue;
            Strings command = compile_command(workshop_, task->unit, scratch_in_job_);
            append(command, {"--dryrun", "--keep", "--keep-dir", keep_folder(task->unit)});
            fs::create_directories(scratch_ / "keep" / task->unit.name);
            script += fmt::format("{0} >{1} 2>&1 || : >{1}\n", shell_join(command),
                                  shell_quote(keep_folder(task->unit) + "/steps"));
        }
        if (script.empty()) return;
        write_file(scratch_ / "ask.sh", "cd " + shell_quote(root_in_job_) + "\n" + script);
        Job job = job_with_sources();
        job.arguments = {"/bin/sh", "ask.sh"};
        workshop_.engine.run(job);
    }

    void plan_steps() {
        for (const char* folder : {"objects", "depfiles"}) fs::create_directories(scratch_ / folder);
        for (const Task* task : pending_) {
            if (needs_stand_in(task->unit)) {
                write_file(scratch_ / stand_in_for(task->unit),
                           fmt::format("#include \"{}/{}\"\n", root_in_job_, task->unit.source));
            }
        }
        ask_nvcc_for_steps();
        for (Task* task : pending_) {
            const Unit& unit = task->unit;
            const fs::path answer = scratch_ / "keep" / unit.name / "steps";
            if (fs::exists(answer)) {
                task->chain = split_nvcc_call(read_text(answer), unit.name, unit.source, depfiles_of(unit));
            }
            if (!task->chain.empty()) {
                if (!keep_intermediates_) {
                    task->chain.back().script += "rm -rf " + shell_quote(keep_folder(unit)) + "\n";
                }
                continue;
            }
            Strings command = compile_command(workshop_, unit, scratch_in_job_);
            append(command, {"-MD", "-MF", depfiles_of(unit) + "0"});
            if (!core_.launcher.empty()) command.insert(command.begin(), workshop_.tools.get(core_.launcher));
            task->chain = {{.name = unit.name, .title = unit.source, .script = shell_join(command) + "\n"}};
        }
        std::vector<Strings> commands = link_commands(workshop_, units_, scratch_in_job_);
        if (workshop_.tools.has("linker_lists_inputs")) {
            append(commands.back(),
                   {"-Xlinker", "--dependency-file=" + join_path(scratch_in_job_, "depfiles/link")});
        }
        const Step link{.name = link_step,
                        .title = "link " + core_.library,
                        .script = join(map_each(commands, shell_join), "\n") + "\n"};
        steps_[link_step] = {link, nullptr};
        for (Task* task : pending_) {
            for (const Step& step : task->chain) steps_[step.name] = {step, task};
        }
        write_graph(scratch_, root_in_job_, map_each(pending_, [](const Task* task) { return task->chain; }),
                    link);
    }

    void run_graph() {
        Job job = job_with_sources();
        const Job repeat = job;
        const bool is_local = workshop_.engine.shares_files(workshop_.image);
        if (is_local) slots_.share_with(job, workshop_.engine);
        job.arguments = {workshop_.tools.get("ninja"), "-j", std::to_string(workshop_.options.jobs)};
        if (!core_.launcher.empty()) job = with_launcher(std::move(job), workshop_);
        job.on_line = [&](const std::string& line) {
            note_step(split(line));
            if (is_local) store_finished();
        };
        Outcome outcome;
        try {
            outcome = workshop_.engine.run(job);
        } catch (const Error&) {
            slots_.refill();
            throw;
        }
        if (outcome.timed_out) slots_.refill();
        if (is_local || !outcome.timed_out) store_finished();
        if (!outcome.ok()) fail(outcome, repeat);
        if (!core_.launcher.empty()) say(fmt::format("{}: {}", core_.id, launcher_summary(outcome.output)));
        for (const std::string& line : split_lines(last_lines(logs_of(ran_)))) {
            say(fmt::format("{}: {}", core_.id, line));
        }
    }

    // "relctl-step NAME STATUS START END", with times in nanoseconds.
    void note_step(const Strings& words) {
        if (words.size() != 5 || words[0] != "relctl-step" || !steps_.contains(words[1])) return;
        const auto& [step, task] = steps_.at(words[1]);
        const double seconds =
            static_cast<double>(parse_unsigned(words[4]).value_or(0) - parse_unsigned(words[3]).value_or(0)) /
            1e9;
        ran_.push_back(step.name);
        if (words[2] != "0") {
            if (!failed_) failed_ = {step.name, static_cast<int>(parse_unsigned(words[2]).value_or(1))};
            return;
        }
        show_status(fmt::format("{}: [{}/{}] {} ({:.1f} s)", core_.id, ran_.size(), steps_.size(), step.title,
                                seconds));
        (task != nullptr ? task->seconds
                         : link_seconds_)[contains(step.name, ".") ? cut(step.name, ".").second : "all"] =
            seconds;
        if (task == nullptr || step.name == task->chain.back().name) finished_.push_back(task);
    }

    StepResult result_of(const std::string& output, const Strings& read, Strings words, const Strings& wanted,
                         const Json& seconds) {
        for (const auto& [name, value] : core_.env) words.push_back(value);
        StepResult result{.inputs = tracer_.trace(read, words, wanted),
                          .outputs = {{output, sha256_of_file(scratch_ / output)}},
                          .executables = output == linked_library ? Strings{output} : Strings(),
                          .seconds = seconds};
        sources_.require_untouched(result.inputs.files, core_.id);
        return result;
    }

    // Each result is stored as soon as it exists, so that an interrupted build keeps it.
    void store_finished() {
        for (Task* task : std::exchange(finished_, {})) {
            if (task != nullptr) {
                store_object(*task);
            } else {
                store_library();
            }
        }
    }

    void store_object(Task& task) {
        Strings read{task.unit.source};
        for (const std::string& file : expand_glob(scratch_ / "depfiles", task.unit.name + ".*")) {
            append(read, parse_depfile(read_text(scratch_ / "depfiles" / file)));
        }
        sort_unique(read);
        Strings words = compile_command(workshop_, task.unit, scratch_in_job_);
        append(words, core_.compile.include_dirs);
        task.result = result_of(task.unit.object(), read, words, {}, task.seconds);
        cache_.store(task.unit.source, unit_key(task.unit), *task.result, scratch_);
    }

    void store_library() {
        const fs::path depfile = scratch_ / "depfiles/link";
        Strings wanted;
        for (const std::string& library : core_.compile.libraries) {
            append(wanted, {"lib" + library + ".so", "lib" + library + ".a", library});
        }
        const Strings read = fs::exists(depfile) ? parse_linker_depfile(read_text(depfile)) : Strings();
        link_ = result_of(linked_library, read, link_commands(workshop_, units_, scratch_in_job_).back(),
                          wanted, link_seconds_);
        // With a linker that does not list its inputs, a changed static library would go unnoticed.
        if (fs::exists(depfile)) cache_.store(link_step, link_key(), *link_, scratch_);
    }

    // Each target repeats the same warning, so each log is shown once.
    [[nodiscard]] std::string logs_of(const Strings& steps) const {
        Strings logs;
        for (const std::string& name : steps) {
            const fs::path path = scratch_ / "steps" / (name + ".log");
            const std::string log = fs::exists(path) ? hide_values(read_text(path), core_.pass_env) : "";
            if (!has(logs, log)) logs.push_back(log);
        }
        return join(logs, "");
    }

    [[noreturn]] void fail(const Outcome& graph, Job repeat) {
        Problem problem{.exit = Exit::build, .message = core_.id + ": the build failed"};
        Outcome ending = graph;
        repeat.arguments = {workshop_.tools.get("ninja")};
        if (failed_) {
            const auto& [step, task] = steps_.at(failed_->first);
            ending = {
                .status = failed_->second, .timed_out = graph.timed_out, .output = logs_of({step.name})};
            const Strings command = task != nullptr
                                        ? compile_command(workshop_, task->unit, scratch_in_job_)
                                        : link_commands(workshop_, units_, scratch_in_job_).back();
            problem.message = task != nullptr
                                  ? fmt::format("{}: {} did not compile", core_.id, task->unit.source)
                                  : fmt::format("{}: {} did not link", core_.id, core_.library);
            problem.notes = {"step: " + shell_join(command)};
            repeat.arguments = {"/bin/sh", "-e", "steps/" + step.name + ".sh"};
            if (contains(ending.output, "undefined reference")) {
                problem.hint =
                    "every symbol must resolve (-z defs): add the source, or the library to `libraries`";
            }
        }
        // A compiler's first error is the one that matters.
        Strings lines = split_lines(ending.output);
        lines.resize(std::min<std::size_t>(lines.size(), 60));
        problem.output = failed_ ? join(lines, "\n") : last_lines(graph.output, 10);
        explain_ending(problem, ending, core_.timeout_seconds, workshop_.options.jobs);
        workshop_.fail(problem, graph.output + "\n" + logs_of(ran_), repeat);
    }

    Workshop& workshop_;
    const JobSlots& slots_;
    bool keep_intermediates_;
    const CorePlan& core_ = workshop_.core;
    const fs::path root_ = workshop_.plan.recipe.source;
    const fs::path scratch_ = workshop_.scratch();
    const Mount source_mount_{.host = root_, .guest = "/src"};
    const std::string root_in_job_ = workshop_.engine.path_of(source_mount_);
    const std::string scratch_in_job_ = workshop_.scratch_in_job();
    const Json identity_ = workshop_.identity();
    const std::vector<Unit> units_ = units_of(core_);
    SourceView sources_{root_};
    ResultCache cache_{sources_, root_.string() + core_.id,
                       workshop_.options.use_cache && !keep_intermediates_};
    InputTracer tracer_{sources_, root_, root_in_job_, scratch_in_job_, !workshop_.engine.is_isolated()};

    std::vector<Task> tasks_;
    std::vector<Task*> pending_;
    std::vector<Task*> finished_;  // Null stands for the link, here and in steps_.
    std::map<std::string, std::pair<Step, Task*>> steps_;
    Strings ran_;
    std::optional<std::pair<std::string, int>> failed_;
    std::optional<StepResult> link_;
    Json link_seconds_ = Json::object();
};

}  // namespace

Product compile_core(Workshop& workshop, const JobSlots& slots, bool keep_intermediates) {
    return Compilation(workshop, slots, keep_intermediates).run();
}

}  // namespace relctl
