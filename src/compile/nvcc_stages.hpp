#pragma once

#include "base/files.hpp"

namespace relctl {

// What ninja runs as one job: a step, or a part of one.
struct Stage {
    std::string name;
    std::string title;
    std::string script;  // For sh, in the source folder.
    Strings after;       // The names of stages.
};

// Splits an nvcc call by its --dryrun listing. The last stage ends the call. Returns nothing for a
// listing of a form that is not known; the call then stays whole.
std::vector<Stage> split_nvcc_call(const std::string& dry_run, const std::string& name,
                                   const std::string& title);

}  // namespace relctl
