#pragma once

#include "base/process.hpp"

namespace relctl {

// A part of a compiler call that is cached and scheduled on its own. Its scripts write only into
// `call_folder`, and give each path there in double quotes.
struct CallStage {
    std::string file;  // The source that it is for.
    std::string name;  // "front end", "compute_80", "sm_86", "fat binary" or "host code"
    // Makes `preprocessed`, which is too large to store. It runs only if a source has changed, or `script`
    // must.
    std::optional<std::string> preprocessor;
    std::string preprocessed;
    std::string script;
    // For a script that reads the source itself: the script without the flags that `preprocessed` stands for.
    std::optional<std::string> key;
    std::vector<std::size_t> after;  // Earlier stages.
};

struct CallPlan {
    std::vector<CallStage> stages;
    Environment variables;  // What nvcc sets for its tools.
    std::string ending;     // A script that links, or puts the results in their places. It is never cached.
    Strings targets;        // Of the fat binary, such as sm_90 and compute_90.
};

// The files of `call_folder` that a script names, in order and each once.
Strings intermediates_in(std::string_view script);

// As a script names it.
std::string intermediate(const std::string& name);

// A script that replaces `target` with these intermediate files.
std::string hand_over(const Strings& names, const std::string& target);

}  // namespace relctl
