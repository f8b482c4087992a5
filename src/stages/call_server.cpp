#include "stages/call_server.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "stages/host_call.hpp"
#include "stages/nvcc_call.hpp"

namespace relctl {
namespace {

// Its source or else its output, for a call that is worth a turn. A question is not, and one in a pipe must
// not wait while its partner holds the last processor. Nor is a build system's test of the compiler.
std::optional<std::string> subject_of(const Call& call) {
    const Strings probes{"*/CMakeFiles/CMakeScratch/*", "*/CMakeFiles/CMakeTmp/*",
                         "*/CMakeFiles/[0-9]*/CompilerId*", "*/meson-private/*", "conftest.*"};
    std::optional<std::string> source;
    std::optional<std::string> output;
    for (std::size_t index = 1; index < call.words.size(); ++index) {
        const std::string& word = call.words[index];
        if (matches_any({"-", "/dev/std*", "/dev/fd/*", "-E", "-M", "-MM", "-###", "--version"}, word) ||
            matches_any(probes, word))
            return std::nullopt;
        if (call.words[index - 1] == "-o") {
            output = word;
        } else if (!source && !word.starts_with('-') &&
                   matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu"}, word)) {
            source = word;
        }
    }
    if (call.folder.empty() || matches_any(probes, call.folder + "/")) return std::nullopt;
    return source ? source : output;
}

// With these a compiler does more than its words say.
bool has_unusual_variables(const Call& call) {
    return call.environment.contains("DEPENDENCIES_OUTPUT") ||
           call.environment.contains("SUNPRO_DEPENDENCIES") ||
           (call.environment.contains("LD_PRELOAD") &&
            split(call.environment.at("LD_PRELOAD"), " :").size() > 1);
}

}  // namespace

CallServer::CallServer(Pool& pool, CallSettings settings) : pool_(pool), settings_(std::move(settings)) {
    pool_.forecast.expect(settings_.core);
    listener_.emplace(settings_.scratch / "calls", [this](Caller& caller) { answer(caller); });
}

CallServer::~CallServer() {
    listener_.reset();
    try {
        pool_.forecast.finish(settings_.core);
    } catch (const std::exception& failure) {
        warn(std::string("could not save the times of the stages: ") + failure.what());
    }
}

void CallServer::attach_steps(Job& job) const {
    job.environment["RELCTL_CALLS"] = settings_.scratch_in_job + "/calls";
}

void CallServer::attach_compilers(Job& job) const {
    const char* script =
        R"(if [ -e "$0/call.so" ]; then export RELCTL_CALLS="$0/calls" LD_PRELOAD="$0/call.so${LD_PRELOAD:+ $LD_PRELOAD}"; fi; exec "$@")";
    job.arguments.insert(job.arguments.begin(), {"/bin/sh", "-c", script, settings_.scratch_in_job});
}

std::vector<KeptCall> CallServer::kept() {
    const std::scoped_lock lock(mutex_);
    return kept_;
}

void CallServer::answer(Caller& caller) {
    if (!caller.call().step.empty()) {
        caller.exit(run_step(caller));
        return;
    }
    const std::optional<std::string> subject = subject_of(caller.call());
    if (!subject) {
        caller.go_on();
        return;
    }
    static std::atomic<std::size_t> count = 0;
    CallRun run(caller, pool_, settings_, ++count);
    caller.exit(run_compiler(caller, run, *subject));
}

int CallServer::run_step(Caller& caller) {
    const std::string& step = caller.call().step;
    const StageName name = settings_.step_name(step);
    write_file(settings_.scratch / "calls" / step, "exec sh step.sh " + shell_quote(step) + "\n");
    // ninja has ranked the steps already, and starts only as many as there are processors.
    const ErrandEnd end = pool_.run(caller, {.core = settings_.core,
                                             .name = name,
                                             .script_in_job = "calls/" + step,
                                             .errors = settings_.scratch / "steps" / (step + ".log"),
                                             .chain_seconds = pool_.forecast.cost_of(name).seconds,
                                             .memory = settings_.memory});
    pool_.forecast.settle(settings_.core, name);
    if (end.status == 0) pool_.note_ran({settings_.core, name, end.cost});
    return end.status;
}

std::string CallServer::native_flag() {
    const std::scoped_lock lock(mutex_);
    return native_flag_;
}

// Build systems also try that flag on files of their own, to learn what the compiler takes.
void CallServer::note_native_flag(std::string_view flags, const Call& call, const std::string& file) {
    const std::optional<std::string> flag = native_target_in(flags);
    const bool is_probe =
        file.starts_with('/') || !matches_any({"*.c", "*.cc", "*.cpp", "*.cxx", "*.cu"}, file) ||
        matches_any({"*CMakeScratch*", "*CMakeTmp*", "*CompilerId*", "*meson-private*", "*conftest*"},
                    call.folder + "/" + file);
    if (!flag || is_probe) return;
    warn(fmt::format("{}: its build passes {}, which will stop the release", settings_.core, *flag));
    const std::scoped_lock lock(mutex_);
    native_flag_ = *flag;
}

int CallServer::run_compiler(Caller& caller, CallRun& run, const std::string& subject) {
    const Call& call = caller.call();
    const bool is_nvcc = base_name(call.program) == "nvcc";
    note_native_flag(join(call.words, " "), call, run.shown(subject));
    std::optional<CallPlan> plan;
    if (!is_nvcc) {
        plan = HostCall::parse(call.words).transform(&HostCall::plan);
    } else if (const std::optional<std::string> listing =
                   may_split_nvcc_call(call.words) ? run.ask_nvcc() : std::nullopt) {
        note_native_flag(*listing, call, run.shown(subject));
        plan = plan_nvcc_call(call.words, *listing);
    }
    if (plan && settings_.on_plan) settings_.on_plan(run.shown(subject), *plan);
    if (plan && settings_.launcher)
        return run.run_whole(joined({*settings_.launcher}, call.words), {run.shown(subject), "sccache"});
    try {
        if (const std::optional<int> status =
                plan && !has_unusual_variables(call) ? run.run_stages(*plan) : std::nullopt) {
            const std::scoped_lock lock(mutex_);
            if (settings_.keeps_files)
                kept_.push_back({.plan = *plan,
                                 .file = run.shown(subject),
                                 .intermediates = run.intermediates(),
                                 .intermediates_in_job = run.intermediates_in_job()});
            return *status;
        }
    } catch (const Error& error) {
        throw_if_interrupted();
        if (error.exit() != Exit::build)
            warn(fmt::format("{}: compilers run whole, and are not cached: {}", settings_.core,
                             split_once(error.what(), ": ").second));
    }
    return run.run_whole(call.words, {run.shown(subject), "whole"});
}

void add_helpers(Job& job, const fs::path& scratch, const std::string& scratch_in_job,
                 const std::string& compiler) {
    for (const char* file : {"containers/trace.c", "containers/call.c", "containers/with-helpers.sh"})
        write_embedded(file, scratch);
    job.arguments.insert(job.arguments.begin(), {"/bin/sh", scratch_in_job + "/with-helpers.sh", compiler});
}

}  // namespace relctl
