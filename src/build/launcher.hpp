#pragma once

#include "build/workshop.hpp"

namespace relctl {

// sccache, which shares compiled code between machines.

// Runs the job's command with a server of its own, which is stopped afterwards so that its last
// results reach the shared store.
Job with_launcher(Job job, const Workshop& workshop);

// The hits and misses, from the output of such a job.
std::string launcher_summary(const std::string& output);

}  // namespace relctl
