#pragma once

#include "survey/project.hpp"

namespace relctl {

// For a project whose backend compiles nothing: a core for each CUDA, made from its sources or by its
// CMake or make build, beside the backend's Python files.
Draft draft_separate_cores(const SurveyedProject& project);

}  // namespace relctl
