#pragma once

#include "compile/sandbox.hpp"

namespace relctl {

// sccache, which shares compiled code between machines.

// Runs the job's command with a server of its own, which is stopped afterwards so that its last
// results reach the shared store.
Job with_sccache(Job job, const Sandbox& sandbox);

// The hits and misses, from the output of such a job.
std::string sccache_summary(const std::string& output);

}  // namespace relctl
