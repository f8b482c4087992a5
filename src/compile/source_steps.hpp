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
StepsEnd run_source_steps(const BuildSpec& core, const Mount& sources, const BuildOptions& options,
                          Sandbox& sandbox, Pool& pool);

}  // namespace relctl
