#pragma once

#include "compile/job_calls.hpp"
#include "compile/step_graph.hpp"

namespace relctl {

struct StepsEnd {
    std::optional<std::vector<Access>> accesses;  // Nothing if they are not all known.
    Json seconds;                                 // By the titles of the steps.
    std::vector<KeptCall> kept;
};

// Compiles and links a core with `sources`, in one job. Throws if a step fails.
StepsEnd run_source_steps(Sandbox& sandbox, const Mount& sources, const BuildOptions& options, Pool& pool);

}  // namespace relctl
