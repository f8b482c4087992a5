#pragma once

#include "rules/judge.hpp"

namespace relctl {

// `check`'s flags. Each one that is given overrides the recipe.
struct CheckOptions {
    Strings paths;
    std::string recipe;
    std::string policy;
    Strings gpus;
    std::string driver;
    Strings exclude;
    std::string index;
    std::string max_size;
    std::string baseline;
    std::string tag;
    std::string installed;
    std::string python;
    Strings find_links;
    bool resolve = false;
    bool strict = false;
    bool every_kernel = false;
};

struct CheckResult {
    std::vector<Verdict> verdicts;
    std::vector<Finding> findings;  // About the set of artifacts as a whole.
};

// As a GPU's name, it stands for those of this machine, and for its driver unless one is named.
constexpr const char* local_gpus = "local";

Promise promise_of(const Strings& gpus, const std::string& driver, const CudaTables& tables);

CheckResult check_artifacts(const CheckOptions& options);

}  // namespace relctl
