// Runs steps with ninja, in one job of the engine.
//
// A step that is an nvcc call is first split into its stages. Each stage runs through containers/step.sh,
// which waits for its turn in the queue that all cores share, traces the stage, and prints a line when it
// ends. Those lines are read while ninja runs, and give the progress and the finished steps.

#include "compile/step_runner.hpp"

#include <fmt/format.h>
#include <set>

#include "base/paths.hpp"
#include "base/progress.hpp"
#include "compile/failure.hpp"
#include "compile/launcher.hpp"
#include "compile/ninja_file.hpp"

namespace relctl {
namespace {

std::string trace_of(const std::string& stage) { return "steps/" + stage + ".trace"; }

struct Task {
    const Step* step = nullptr;
    std::vector<Stage> stages;
    Json seconds = Json::object();
};

class Runner {
public:
    Runner(const RunRequest& request, Sandbox& sandbox, Pool& pool)
        : request_(request), sandbox_(sandbox), pool_(pool) {}

    void run() {
        write_helpers();
        ask_nvcc_for_stages();
        for (Task& task : tasks_) {
            task.stages = stages_of(*task.step);
            for (const Stage& stage : task.stages) stages_[stage.name] = {&stage, &task};
        }
        write_ninja_file(scratch_, root_in_job_,
                         map_each(std::span(tasks_).first(tasks_.size() - 1), std::mem_fn(&Task::stages)),
                         tasks_.back().stages.at(0));
        const Outcome outcome = run_ninja();
        if (!outcome.ok()) fail(outcome);
        if (core_.environment.uses_sccache)
            say(fmt::format("{}: {}", core_.id, sccache_summary(outcome.output)));
        for (const std::string& line : split_lines(last_lines(logs_of(ran_))))
            say(fmt::format("{}: {}", core_.id, line));
    }

private:
    void write_helpers() const {
        for (const char* folder : {"objects", "steps"}) fs::create_directories(scratch_ / folder);

        for (const Step* step : request_.steps) {
            if (!step->unit || !needs_stand_in(*step->unit)) continue;
            write_file(scratch_ / stand_in_for(*step->unit),
                       fmt::format("#include \"{}/{}\"\n", root_in_job_, step->unit->source));
#include "stages/call_server.hpp"
        }
    }

    [[nodiscard]] Job job_for(const Strings& command) const {
        Job job = sandbox_.job();
        job.mounts.push_back(request_.sources);
        job.arguments = command;
        add_helpers(job, scratch_, scratch_in_job_, sandbox_.tools().cc.value().path);
        return job;
    }

    // nvcc's listing does not quote a path that its shell would take apart.
    [[nodiscard]] bool can_split(const Step& step) const {
        return step.unit && step.unit->is_cuda() && !core_.uses_clang() && !core_.environment.uses_sccache &&
               scratch_in_job_.find_first_of("$`\"\\") == std::string::npos;
    }

    [[nodiscard]] std::string keep_folder(const Step& step) const {
        return join_path(scratch_in_job_, "keep/" + step.name);
    }

    void ask_nvcc_for_stages() {
        std::string script;
        for (const Step* step : request_.steps) {
            if (!can_split(*step)) continue;
            // nvcc reads its options files even now, so this is traced too.
            Strings command{scratch_in_job_ + "/trace",
                            join_path(scratch_in_job_, trace_of(step->name + ".ask"))};
            append(command, step->commands.at(0));
            append(command, {"--dryrun", "--keep", "--keep-dir", keep_folder(*step)});
            fs::create_directories(scratch_ / "keep" / step->name);
            script += fmt::format("{0} >{1} 2>&1 || : >{1}\n", shell_join(command),
                                  shell_quote(keep_folder(*step) + "/steps"));
        }
        if (script.empty()) return;
        write_file(scratch_ / "ask.sh", "cd " + shell_quote(root_in_job_) + "\n" + script);
        sandbox_.engine().run(job_for({"/bin/sh", "ask.sh"}));
    }

    [[nodiscard]] std::vector<Stage> stages_of(const Step& step) const {
        if (!step.unit)
            return {{.name = step.name, .title = step.title + " " + library_, .script = step.script()}};
        const fs::path listing = scratch_ / "keep" / step.name / "steps";
        std::vector<Stage> stages =
            split_nvcc_call(fs::exists(listing) ? read_text(listing) : "", step.name, step.title);
        if (stages.empty()) return {{.name = step.name, .title = step.title, .script = whole_call(step)}};
        if (!request_.keep_intermediates)
            stages.back().script += "rm -rf " + shell_quote(keep_folder(step)) + "\n";
        return stages;
    }

    [[nodiscard]] std::string whole_call(const Step& step) const {
        if (!core_.environment.uses_sccache) return step.script();
        // sccache's server compiles, out of the tracer's sight. The gate still needs to know the headers,
        // so the preprocessor is run for them alone.
        Strings headers = step.commands.at(0);
        headers.at(headers.size() - 4) = "-M";
        headers.back() += ".headers";
        return shell_quote(sandbox_.tools().sccache.value().path) + " " + step.script() +
               shell_join(headers) + "\n";
    }

    [[nodiscard]] StageName name_of(const std::string& name) const {
        const auto [stage, task] = stages_.at(name);
        const std::string part = stage->title.substr(task->step->title.size());
        return task->step->unit ? StageName{task->step->title, part.empty() ? "whole" : part.substr(1)}
                                : StageName{library_, "link"};
    }

    Outcome run_ninja() {
        Job job = job_for({sandbox_.tools().ninja.value().path, "-j", std::to_string(request_.jobs)});
        const bool is_local = sandbox_.shares_files();
        std::optional<CallServer> server;
        if (is_local) {
            CallSettings settings = sandbox_.call_settings(scratch_, scratch_in_job_);
            settings.step_name = [this](const std::string& name) { return name_of(name); };
            server.emplace(pool_, std::move(settings)).attach_steps(job);
            for (const auto& [name, stage] : stages_) pool_.forecast.expect(core_.id, name_of(name));
        }
        if (core_.environment.uses_sccache) job = with_sccache(std::move(job), sandbox_);
        job.on_line = [&](const std::string& line) {
            note_stage(split(line));
            if (is_local) report_finished();
        };
        Outcome outcome = sandbox_.engine().run(job);
        // Another computer's files arrive only now, and not at all after a timeout.
        if (is_local || !outcome.timed_out) report_finished();
        return outcome;
    }

    // "relctl-step NAME STATUS START END", with times in nanoseconds.
    void note_stage(const Strings& words) {
        if (words.size() != 5 || words[0] != "relctl-step" || !stages_.contains(words[1])) return;
        const auto [stage, task] = stages_.at(words[1]);
        const double seconds =
            static_cast<double>(parse_unsigned(words[4]).value_or(0) - parse_unsigned(words[3]).value_or(0)) /
            1e9;
        ran_.push_back(stage->name);
        if (words[2] != "0") {
            if (!failed_) failed_ = {stage->name, static_cast<int>(parse_unsigned(words[2]).value_or(1))};
            return;
        }
        show_status(fmt::format("{}: [{}/{}] {} ({:.1f} s)", core_.id, ran_.size(), stages_.size(),
                                stage->title, seconds));
        if (failed_ && failed_->first == stage->name) failed_.reset();  // It was tried again.
        task->seconds[stage->name.contains('.') ? split_once(stage->name, ".").second : "all"] = seconds;
        if (stage == &task->stages.back()) finished_.push_back(task);
    }

    void report_finished() {
        for (const Task* task : std::exchange(finished_, {})) {
            auto traces =
                map_each(task->stages, [&](const Stage& stage) { return scratch_ / trace_of(stage.name); });
            if (can_split(*task->step)) traces.push_back(scratch_ / trace_of(task->step->name + ".ask"));
            request_.on_finished({.step = *task->step, .traces = traces, .seconds = task->seconds});
        }
    }

    // Each target repeats the same warning, so each log is shown once.
    [[nodiscard]] std::string logs_of(const Strings& stages) const {
        std::string logs;
        std::set<std::string> seen;
        for (const std::string& name : stages) {
            const fs::path path = scratch_ / "steps" / (name + ".log");
            const std::string log = fs::exists(path) ? sandbox_.secrets().hide(read_text(path)) : "";
            if (seen.insert(log).second) logs += log;
        }
        return logs;
    }

    [[noreturn]] void fail(const Outcome& ninja) {
        Problem problem{.exit = Exit::build,
                        .message = core_.id + ": the build failed",
                        .output = last_lines(ninja.output, 10)};
        Outcome ending = ninja;
        Job repeat = job_for({sandbox_.tools().ninja.value().path});
        if (failed_) {
            const auto& [name, status] = *failed_;
            const Step& step = *stages_.at(name).second->step;
            ending = {.status = status, .timed_out = ninja.timed_out, .output = logs_of({name})};
            problem.message = step.unit ? fmt::format("{}: {} did not compile", core_.id, step.title)
                                        : fmt::format("{}: {} did not link", core_.id, library_);
            problem.notes = {"step: " + shell_join(step.commands.back())};
            repeat.arguments = {"/bin/sh", "-e", "steps/" + name + ".sh"};
            if (ending.output.contains("undefined reference")) {
                problem.hint =
                    "every symbol must resolve (-z defs): add the source, or the library to `libraries`";
            }
            // A compiler's first error is the one that matters.
            Strings lines = split_lines(ending.output);
            lines.resize(std::min<std::size_t>(lines.size(), 60));
            problem.output = join(lines, "\n");
        }
        explain_ending(problem, ending, repeat, "timeout", request_.jobs);
        sandbox_.fail(problem, ninja.output + "\n" + logs_of(ran_), repeat);
    }

    const RunRequest& request_;
    Sandbox& sandbox_;
    Pool& pool_;
    const BuildSpec& core_ = request_.core;
    const std::string library_ = core_.placement.library.value();
    const fs::path scratch_ = sandbox_.scratch();
    const std::string scratch_in_job_ = sandbox_.scratch_in_job();
    const std::string root_in_job_ = sandbox_.engine().path_of(request_.sources);
    std::vector<Task> tasks_ = map_each(request_.steps, [](const Step* step) { return Task{.step = step}; });
    std::map<std::string, std::pair<const Stage*, Task*>> stages_;
    std::vector<const Task*> finished_;
    Strings ran_;
    std::optional<std::pair<std::string, int>> failed_;  // The first stage that failed, and its status.
};

}  // namespace

void run_steps(const RunRequest& request, Sandbox& sandbox, Pool& pool) {
    Runner(request, sandbox, pool).run();
}

}  // namespace relctl
