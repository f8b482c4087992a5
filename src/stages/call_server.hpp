#pragma once

#include "engine/engine.hpp"
#include "stages/call_run.hpp"

namespace relctl {

// A call that was split, for a look at its files once the build has ended.
struct KeptCall {
    CallPlan plan;
    std::string file;
    fs::path intermediates;
    std::string intermediates_in_job;
};

// Answers the calls of one core's jobs: its compilers, or the steps of relctl's own graph.
class CallServer {
public:
    CallServer(Pool& pool, CallSettings settings);
    CallServer(const CallServer&) = delete;
    CallServer& operator=(const CallServer&) = delete;
    ~CallServer();

    // After these, the job's steps take their turns, or every compiler that it runs comes here.
    void attach_steps(Job& job) const;
    void attach_compilers(Job& job) const;

    [[nodiscard]] std::vector<KeptCall> kept();
    // Such as -march=native, if a source of the project was compiled with it.
    [[nodiscard]] std::string native_flag();

private:
    void answer(Caller& caller);
    int run_step(Caller& caller);
    int run_compiler(Caller& caller, CallRun& run, const std::string& subject);
    void note_native_flag(std::string_view flags, const Call& call, const std::string& file);

    Pool& pool_;
    CallSettings settings_;
    std::mutex mutex_;
    std::vector<KeptCall> kept_;
    std::string native_flag_;
    std::optional<CallListener> listener_;
};

// Writes what a job needs to be traced and to reach a CallServer, and has it compile those first.
void add_helpers(Job& job, const fs::path& scratch, const std::string& scratch_in_job,
                 const std::string& compiler);

}  // namespace relctl
