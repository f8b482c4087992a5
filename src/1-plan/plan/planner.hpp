#pragma once

#include "base/quantity.hpp"
#include "plan/plan.hpp"

namespace relctl {

struct PlanOptions {
    // Narrows `machines`; where the recipe has none, it replaces the host's.
    std::optional<std::string> machine;
    // `check` needs no sources, and may run where there are none.
    bool find_sources = true;
    std::optional<std::string> trial_archs;
    Strings trial_cores;
    bool is_sample = false;
    Strings only;
    bool trims_merged_wheels = false;  // To the builds that `only` names.
    std::optional<Share> part;
    bool ignores_lock = false;
    Edition edition;  // It is a post-release if any wheel is for PyPI.
    // As Pyproject::python_api, where a build has shown what the project's files do not say.
    std::optional<std::string> python_api;
};

// Throws one Error with every problem of the recipe. Downloads nothing and runs nothing.
Plan load_plan(const fs::path& recipe, const PlanOptions& options = {});

}  // namespace relctl
