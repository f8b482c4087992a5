#pragma once

#include "compile/options.hpp"
#include "engine/engines.hpp"
#include "plan/plan.hpp"

namespace relctl {

struct BuiltCore {
    std::string id;
    fs::path folder;
    bool was_cached = false;
    double seconds = 0;
};

// Attempts every core, and then throws one Error with all that went wrong.
std::vector<BuiltCore> build_cores(const Plan& plan, const std::vector<const BuildSpec*>& cores,
                                   const BuildOptions& options, Engines& engines);

}  // namespace relctl
