// The job's first program hands itself to relctl, as a compiler would, and relctl makes every call through
// it. Where that cannot be, as on another computer, containers/steps.sh goes on and runs each call whole.

#include "compile/source_steps.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/parallel.hpp"
#include "compile/failure.hpp"
#include "compile/log_excerpt.hpp"
#include "compile/remedies.hpp"

namespace relctl {
namespace {

// Enough for the queue to find the longest files, which should start first.
constexpr std::size_t least_sources_at_once = 32;

class SourceSteps {
public:
    SourceSteps(Sandbox& sandbox, const Mount& sources, const BuildOptions& options, Pool& pool)
        : core_(sandbox.core()), sources_(sources), options_(options), sandbox_(sandbox), pool_(pool) {
        settings_.source_folders = {sandbox.engine().path_of(sources), sandbox.scratch_in_job()};
        settings_.keeps_files = options.keeps_intermediates;
        settings_.lists_accesses = true;
    }

    StepsEnd run() {
        write_scripts();
        Job job =
            job_for({"/bin/sh", sandbox_.scratch_in_job() + "/steps.sh", settings_.scratch_in_job + "/trace",
                     folder_in_job_, std::to_string(options_.jobs)});
        job.environment["RELCTL_MAKES_CALLS"] = "1";
        add_helpers(job, sandbox_);
        const Outcome outcome = run_taking_calls(job, sandbox_, pool_, [this](Caller& caller) {
            parallel_for(steps_.size() - 1, std::max<std::size_t>(least_sources_at_once, pool_.width()),
                         [&](std::size_t index) { run_step(steps_[index], caller); });
            if (pool_.shard == nullptr) run_step(steps_.back(), caller);
            if (failed_ == nullptr) run_kernel_proof(caller, pool_, settings_);
            return failed_ != nullptr ? failed_status_ : 0;
        });
        if (!outcome.ok()) fail(outcome);
        if (settings_.kernels.proof) settings_.kernels.proof->require(core_.id);
        // Where relctl made no calls, the job's own output has the warnings.
        const std::string warnings =
            end_.seconds.empty() && !settings_.launcher ? outcome.output : all_logs();
        for (const std::string& line : split_lines(last_lines(warnings)))
            say(fmt::format("{}: {}", core_.id, line));
        for (const Step& step : steps_) {
            if (end_.seconds.contains(step.title)) continue;
            const fs::path trace = folder_ / (step.name + ".trace");
            add({.accesses = fs::exists(trace) ? parse_trace(read_text(trace)) : std::nullopt});
        }
        return std::move(end_);
    }

private:
    [[nodiscard]] Job job_for(const Strings& command) const {
        Job job = sandbox_.job();
        job.folder = sandbox_.engine().path_of(job.mounts.emplace_back(sources_));
        job.arguments = command;
        return job;
    }

    // sccache's server compiles out of the tracer's sight. The gate still needs to know the headers, so the
    // preprocessor is run for them alone.
    [[nodiscard]] std::vector<Strings> commands_of(const Step& step) const {
        if (!step.unit || !settings_.launcher) return step.commands;
        Strings headers = step.commands.at(0);
        headers.at(headers.size() - 4) = "-M";
        headers.back() += ".headers";
        return {step.commands[0], headers};
    }

    void write_scripts() const {
        fs::create_directories(sandbox_.scratch() / "objects");
        write_embedded("containers/steps.sh", sandbox_.scratch());
        std::string names;
        for (const Step& step : steps_) {
            const std::string launcher =
                step.unit && settings_.launcher ? shell_quote(*settings_.launcher) + " " : "";
            write_file(folder_ / (step.name + ".sh"),
                       launcher + join(map_each(commands_of(step), shell_join), "\n"));
            if (step.unit) names += step.name + "\n";
            if (step.unit && needs_stand_in(*step.unit)) {
                write_file(
                    sandbox_.scratch() / stand_in_for(*step.unit),
                    fmt::format("#include \"{}/{}\"\n", settings_.source_folders[0], step.unit->source));
            }
        }
        write_file(folder_ / "names", names);
    }

    void add(CallResult call) {
        if (call.accesses && end_.accesses) append(*end_.accesses, *call.accesses);
        if (!call.accesses) end_.accesses.reset();
        if (call.kept) end_.kept.push_back(std::move(*call.kept));
    }

    void run_step(const Step& step, Caller& caller) {
        const StageName name = step.unit ? StageName{step.title, "whole"} : StageName{library_, "link"};
        double seconds = 0;
        for (const Strings& words : commands_of(step)) {
            if (failed_ != nullptr) return;
            const Call call{words[0], caller.call().folder, words, caller.call().environment};
            CallResult end = run_call(call, name, fmt::format("{}/{}.log", folder_in_job_, step.name), caller,
                                      pool_, settings_);
            const std::scoped_lock lock(mutex_);
            if (end.status != 0) {
                if (failed_ == nullptr) failed_ = &step;
                if (failed_ == &step) failed_status_ = end.status;
                return;
            }
            seconds += end.seconds;
            add(std::move(end));
        }
        const std::scoped_lock lock(mutex_);
        end_.seconds[step.title]["all"] = seconds;
        if (seconds > 0) {
            show_status(fmt::format("{}: [{}/{}] {} ({:.1f} s)", core_.id, end_.seconds.size(), steps_.size(),
                                    step.unit ? step.title : "link " + library_, seconds));
        }
    }

    [[nodiscard]] std::string log_of(const Step& step) const {
        const fs::path path = folder_ / (step.name + ".log");
        return fs::exists(path) ? sandbox_.secrets().hide(read_text(path)) : "";
    }

    [[nodiscard]] std::string all_logs() const {
        return join(map_each(steps_, [this](const Step& step) { return log_of(step); }), "");
    }

    [[noreturn]] void fail(Outcome outcome) {
        const std::string whole_log = outcome.output + all_logs();
        Problem problem{.exit = Exit::build, .message = core_.id + ": the build failed"};
        Job repeat =
            job_for({"/bin/sh", "-ec", R"(for name in $(cat "$0/names") link; do sh -e "$0/$name.sh"; done)",
                     folder_in_job_});
        if (const Step* step = failed_) {
            outcome.output = log_of(*step);
            problem.message = step->unit ? fmt::format("{}: {} did not compile", core_.id, step->title)
                                         : fmt::format("{}: {} did not link", core_.id, library_);
            problem.notes = {"step: " + shell_join(step->commands.back())};
            if (step->unit) repeat.arguments = step->commands[0];
        }
        problem.hint = compiler_remedy(core_, outcome.output);
        if (outcome.output.contains("undefined reference"))
            problem.hint =
                "every symbol must resolve (-z defs): add the source, or the library to `libraries`";
        // A compiler's first error is the one that matters.
        Strings lines = split_lines(outcome.output);
        lines.resize(std::min<std::size_t>(lines.size(), 60));
        problem.output = join(lines, "\n");
        explain_ending(problem, outcome, repeat, "timeout", options_.jobs);
        problem.cause = cause_of_failure(core_, problem, excerpt_of(outcome.output).first_error);
        sandbox_.fail(problem, whole_log, repeat);
    }

    const BuildSpec& core_;
    const Mount& sources_;
    const BuildOptions& options_;
    Sandbox& sandbox_;
    Pool& pool_;
    CallSettings settings_ = call_settings(sandbox_);
    const std::string library_ = core_.placement.library.value();
    const fs::path folder_ = sandbox_.scratch() / "steps";
    const std::string folder_in_job_ = sandbox_.scratch_in_job() + "/steps";
    const StepGraph steps_ = largest_first(plan_steps(core_, sandbox_.tools(), sandbox_.scratch_in_job()));
    std::mutex mutex_;
    StepsEnd end_{.accesses = std::vector<Access>(), .seconds = Json::object()};
    std::atomic<const Step*> failed_ = nullptr;  // The first.
    int failed_status_ = 0;

    [[nodiscard]] StepGraph largest_first(StepGraph steps) const {
        std::ranges::stable_sort(steps.begin(), steps.end() - 1, std::greater(), [this](const Step& step) {
            return std::pair(step.unit.value().is_cuda(), fs::file_size(sources_.host / step.title));
        });
        return steps;
    }
};

}  // namespace

StepsEnd run_source_steps(Sandbox& sandbox, const Mount& sources, const BuildOptions& options, Pool& pool) {
    return SourceSteps(sandbox, sources, options, pool).run();
}

}  // namespace relctl
