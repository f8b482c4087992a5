#pragma once

#include "compile/sandbox.hpp"
#include "stages/call_run.hpp"

namespace relctl {

// Whether relctl can take the compiler calls of this sandbox's jobs. It cannot on another computer.
bool takes_calls(const Sandbox& sandbox);

// The folder where those calls keep their files, and where the job has `trace`.
Mount calls_mount(const Sandbox& sandbox);

// Has the job compile containers/trace.c and call.c first.
void add_helpers(Job& job, const Sandbox& sandbox);

CallSettings call_settings(const Sandbox& sandbox);

// Runs the job. If relctl takes its calls, each of them goes to the handler.
Outcome run_taking_calls(Job job, const Sandbox& sandbox, Pool& pool, CallHandler handler);

struct OwnBuildEnding {
    Outcome outcome;
    std::vector<KeptCall> kept;
    std::string native_flag;  // Such as -march=native, if it compiled with that.
    Strings linked;
};

// Runs an own build's job, with each of its compiler calls going through the pool.
OwnBuildEnding run_own_build(const Job& job, const Sandbox& sandbox, Pool& pool, bool keeps_files);

// Runs the job's command with an sccache server of its own, which is stopped afterwards so that its last
// results reach the shared store.
Job with_sccache(Job job, const Sandbox& sandbox);

// The hits and misses, from the output of such a job.
std::string sccache_summary(const std::string& output);

}  // namespace relctl
