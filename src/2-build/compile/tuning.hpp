#pragma once

#include "compile/options.hpp"
#include "engine/engines.hpp"
#include "plan/plan.hpp"

namespace relctl {

struct Proposal {
    ArchList archs;
    double seconds_saved = 0;  // Of processor time.
    std::uint64_t bytes_saved = 0;
    Strings steps;                                   // Each change, and the evidence for it.
    std::map<std::string, Strings> changed_kernels;  // By target.
};

struct Advice {
    std::string core;
    std::string skipped;  // Why the core could not be tuned.
    ArchList archs;
    double seconds = 0;
    std::uint64_t bytes = 0;
    std::size_t kernels = 0;
    Proposal same_code;  // Every GPU runs the code that it runs today.
    Proposal cheapest;   // Also shares stage 1 where that changes a few kernels.
};

// Builds each core once, compares its targets, and changes nothing.
std::vector<Advice> tune_cores(const Plan& plan, const Strings& names, const BuildOptions& options,
                               Engines& engines);

}  // namespace relctl
