#pragma once

#include "base/files.hpp"

namespace relctl {

// The flags of a run that builds or assembles.
struct BuildOptions {
    fs::path cores;
    fs::path out;
    unsigned jobs = 1;
    bool use_cache = true;
    bool skips_trial = false;
    bool keeps_intermediates = false;  // PTX and cubins, for `tune`.
    Strings find_links;
    Strings cuda_homes;
    std::string flags;  // Those of this run that a hint must repeat, such as " --recipe ci.yaml".
};

}  // namespace relctl
