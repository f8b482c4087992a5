#pragma once

#include "compile/options.hpp"
#include "compile/sandbox.hpp"
#include "engine/engines.hpp"
#include "plan/plan.hpp"
#include "plan/planner.hpp"
#include "stages/pool.hpp"

namespace relctl {

struct BuiltCore {
    std::string id;
    fs::path folder;
    bool was_cached = false;
    double seconds = 0;
};

struct BuiltCores {
    Plan plan;  // As their tags have left it.
    std::vector<BuiltCore> cores;
    TimeAccount time;
};

// Attempts every core, and then throws one Error with all that went wrong. A shard leaves no cores.
BuiltCores build_cores(const Plan& plan, const PlanOptions& plan_options,
                       const std::vector<const BuildSpec*>& cores, const BuildOptions& options,
                       Engines& engines);

// Sets up all that the core's build would have, and hands it to `use` in place of building.
void prepare_core(const Plan& plan, const BuildSpec& core, const BuildOptions& options, Engines& engines,
                  const std::function<void(const Sandbox&, const Job&)>& use);

}  // namespace relctl
