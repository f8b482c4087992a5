#pragma once

#include "survey/project.hpp"

namespace relctl {

// What a project's build needs beyond its stated requirements and CUDA.
struct BuildNeeds {
    Strings packages;              // From conda-forge.
    Strings pip;                   // What setup.py imports, and the project does not require for its build.
    Strings cargo_locks;           // From the root.
    std::string downloading_file;  // One that fetches as it builds, if any does.
    Strings notes;
};

BuildNeeds build_needs_of(const SurveyedProject& project);

}  // namespace relctl
