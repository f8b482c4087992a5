#pragma once

#include "base/files.hpp"

namespace relctl {

struct Step {
    std::string name;
    std::string title;
    std::string script;  // For sh, in the source folder.
    Strings after;       // The names of steps.
};

// One file's steps. The last one ends it.
using Chain = std::vector<Step>;

// Splits an nvcc call, from its --dryrun output, into the steps that nvcc would run one after
// another: the front end, stage 1 and stage 2 for each target, and the host compiler. They can then
// share one job budget.
// Returns nothing for output of a form that is not known; the call then stays whole.
Chain split_nvcc_call(const std::string& dry_run, const std::string& name, const std::string& title);

// Writes build.ninja and a script for each step. Earlier chains go first, and `last` after them all.
void write_graph(const fs::path& scratch, const std::string& source_folder, const std::vector<Chain>& chains,
                 const Step& last);

}  // namespace relctl
