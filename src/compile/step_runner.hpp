#pragma once

#include "compile/sandbox.hpp"
#include "compile/step_graph.hpp"
#include "stages/pool.hpp"

namespace relctl {

struct FinishedStep {
    const Step& step;
    std::vector<fs::path> traces;  // Of containers/trace.c.
    Json seconds;                  // What each of its stages took.
};

struct RunRequest {
    const BuildSpec& core;
    std::vector<const Step*> steps;  // In the order to start them. The last one waits for all the others.
    Mount sources;
    unsigned jobs = 1;
    bool keep_intermediates = false;
    // Called as each step ends, so that an interrupted build keeps its results.
    std::function<void(const FinishedStep&)> on_finished;
};

// Runs the steps of a compiled core. Throws if one fails.
void run_steps(const RunRequest& request, Sandbox& sandbox, Pool& pool);

}  // namespace relctl
