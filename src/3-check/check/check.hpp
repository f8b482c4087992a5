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
    Strings find_links;
    bool resolve = false;
    bool strict = false;
    bool every_kernel = false;
};

struct CheckResult {
    std::vector<Verdict> verdicts;
    std::vector<Finding> findings;  // About the set of artifacts as a whole.
};

CheckResult check_artifacts(const CheckOptions& options);

}  // namespace relctl
