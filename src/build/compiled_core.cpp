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
#include "build/result_cache.hpp"
#include "build/secret_scan.hpp"
#include "build/trace.hpp"
#include "engine/helpers.hpp"
#include "wheel/draft.hpp"

namespace relctl {
namespace {

constexpr const char* link_step = "link";

std::string trace_of(const std::string& step) { return "steps/" + step + ".trace"; }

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
        sort_unique(product.inputs.absent);
        sort_unique(product.inputs.folders);
        // Where the trace has gaps, any of the project's files may have mattered.
        if (!is_traced_)
            product.inputs =
                take_snapshot(root_, selection_for(workshop_.plan, core_, workshop_.options)).facts;
        return product;
    }

private:
    void add_to(Product& product, const std::string& name, const std::optional<StepResult>& result) const {
        if (!result) {
            throw Error(Exit::build, fmt::format("{}: ninja ended without building {}", core_.id, name),
                        "run again");
        }
        product.seconds[name] = result->seconds;
        // A core moves between machines, so its record has only what lies in the project.
        const SourceFacts& inputs = result->inputs;
        for (const auto& file : inputs.files) {
            if (stays_inside(file.first)) product.inputs.files.insert(file);
        }
        std::ranges::copy_if(inputs.absent, std::back_inserter(product.inputs.absent), stays_inside);
        std::ranges::copy_if(inputs.folders, std::back_inserter(product.inputs.folders), stays_inside);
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
        Strings files = list_sources(root_, outputs_of(workshop_.plan, workshop_.options)).files;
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

    [[nodiscard]] Strings with_tracer(const Strings& command) const {
        Strings arguments{"/bin/sh", "with-tracer.sh", workshop_.tools.get("cc")};
        append(arguments, command);
        return arguments;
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
            command.insert(command.begin(), {scratch_in_job_ + "/trace",
                                             join_path(scratch_in_job_, trace_of(task->unit.name + ".ask"))});
            script += fmt::format("{0} >{1} 2>&1 || : >{1}\n", shell_join(command),
                                  shell_quote(keep_folder(task->unit) + "/steps"));
        }
        if (script.empty()) return;
        write_file(scratch_ / "ask.sh", "cd " + shell_quote(root_in_job_) + "\n" + script);
        Job job = job_with_sources();
        job.arguments = with_tracer({"/bin/sh", "ask.sh"});
        workshop_.engine.run(job);
    }

    [[nodiscard]] std::string whole_call(const Unit& unit) const {
        Strings command = compile_command(workshop_, unit, scratch_in_job_);
        if (core_.launcher.empty()) return shell_join(command) + "\n";
        const std::string compile =
            shell_quote(workshop_.tools.get(core_.launcher)) + " " + shell_join(command);
        // The launcher's server compiles, out of the tracer's sight. The gate still needs to know the
        // headers, so the preprocessor is run for them alone.
        command.at(command.size() - 4) = "-M";
        command.back() += ".headers";
        return compile + "\n" + shell_join(command) + "\n";
    }

    void plan_steps() {
        for (const char* folder : {"objects", "steps"}) fs::create_directories(scratch_ / folder);
        for (const char* file : {"containers/trace.c", "containers/with-tracer.sh"})
            write_embedded(file, scratch_);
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
                task->chain = split_nvcc_call(read_text(answer), unit.name, unit.source);
            }
            if (!task->chain.empty()) {
                if (!keep_intermediates_) {
                    task->chain.back().script += "rm -rf " + shell_quote(keep_folder(unit)) + "\n";
                }
                continue;
            }
            task->chain = {{.name = unit.name, .title = unit.source, .script = whole_call(unit)}};
        }
        const std::vector<Strings> commands = link_commands(workshop_, units_, scratch_in_job_);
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
        job.arguments =
            with_tracer({workshop_.tools.get("ninja"), "-j", std::to_string(workshop_.options.jobs)});
        if (!core_.launcher.empty()) job = with_launcher(std::move(job), workshop_);
        job.on_line = [&](const std::string& line) {
            note_step(split(line));
            if (is_local) store_finished();
        };
        Outcome outcome;
        try {
            outcome = workshop_.engine.run(job);
        } catch (...) {
            slots_.recover_from(scratch_ / "steps");
            throw;
        }
        slots_.recover_from(scratch_ / "steps");
        if (is_local || !outcome.timed_out) store_finished();
        if (!outcome.ok()) fail(outcome, repeat);
        for (const auto& [reason, steps] : not_cached_) {
            say(fmt::format("{}: not caching {}: {}", core_.id, join_some(steps), reason));
        }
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

    // Takes a step's result from its output and its traces, and caches it if all that it depends on is known.
    StepResult finish(const std::string& title, const Json& key, const std::string& output,
                      const Strings& steps, const Json& seconds) {
        Strings words = map_each(core_.env, [](const auto& variable) { return variable.second; });
        words.push_back(key.at("flags").dump());
        StepInputs inputs = finder_.find(
            map_each(steps, [&](const std::string& step) { return scratch_ / trace_of(step); }), words);
        is_traced_ = is_traced_ && inputs.is_complete;
        StepResult result{.inputs = std::move(inputs.facts),
                          .time = inputs.names_the_date ? release_time() : -1,
                          .outputs = {{output, sha256_of_file(scratch_ / output)}},
                          .seconds = seconds};
        if (output == linked_library) {
            result.executables = {output};
            refuse_secrets(scratch_ / output, core_.library, workshop_.secrets);
        } else if (const std::optional<std::string> place =
                       find_secret(scratch_ / output, "an object", workshop_.secrets)) {
            inputs.why_not_cached = place;  // Linking may yet strip it.
        } else if (!core_.launcher.empty()) {
            return result;  // The launcher's cache has it, and what its server read is not known.
        }
        if (inputs.why_not_cached) {
            not_cached_[*inputs.why_not_cached].push_back(title);
        } else {
            cache_.store(title, key, result, scratch_);
        }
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
        Strings steps = map_each(task.chain, std::mem_fn(&Step::name));
        if (can_split(task.unit)) steps.push_back(task.unit.name + ".ask");
        task.result = finish(task.unit.source, unit_key(task.unit), task.unit.object(), steps, task.seconds);
    }

    void store_library() {
        link_ = finish(link_step, link_key(), linked_library, {link_step}, link_seconds_);
    }

    // Each target repeats the same warning, so each log is shown once.
    [[nodiscard]] std::string logs_of(const Strings& steps) const {
        std::string logs;
        std::set<std::string> seen;
        for (const std::string& name : steps) {
            const fs::path path = scratch_ / "steps" / (name + ".log");
            const std::string log = fs::exists(path) ? workshop_.secrets.hide(read_text(path)) : "";
            if (seen.insert(log).second) logs += log;
        }
        return logs;
    }

    [[noreturn]] void fail(const Outcome& graph, Job repeat) {
        Problem problem{.exit = Exit::build, .message = core_.id + ": the build failed"};
        Outcome ending = graph;
        repeat.arguments = with_tracer({workshop_.tools.get("ninja")});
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
        explain_ending(problem, ending, repeat, "timeout", workshop_.options.jobs);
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
    ResultCache cache_{[this](const SourceFacts& then) { return sources_.changes_since(then, 1); },
                       root_.string() + core_.id, workshop_.options.use_cache && !keep_intermediates_};
    InputFinder finder_{.sources = sources_,
                        .root_in_job = root_in_job_,
                        .scratch_in_job = scratch_in_job_,
                        .is_on_host = !workshop_.engine.is_isolated(),
                        .shares_files = workshop_.engine.shares_files(workshop_.image)};
    bool is_traced_ = true;
    std::map<std::string, Strings> not_cached_;  // Steps, by the reason.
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
