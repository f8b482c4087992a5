#pragma once

#include "compile/project_sources.hpp"

namespace relctl {

struct FailedBuild {
    const BuildSpec& core;
    const Snapshot& sources;
    std::string output;
    Strings refused_downloads;
};

// What to change, where the output of a project's own build shows a usual cause of failure. Otherwise empty.
std::string likely_remedy(const FailedBuild& failed);

// The same for what only a compiler says, whoever called it.
std::string compiler_remedy(const BuildSpec& core, const std::string& output);

// For a project's own build that compiled no kernel: which of its switches for CUDA is off. Empty if none is
// known.
std::string switch_remedy(const BuildSpec& core, const ProjectSources& sources);

}  // namespace relctl
