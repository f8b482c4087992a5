#pragma once

#include "survey/project.hpp"

namespace relctl {

// The project whose recipe is to lie in that folder. It may be in a subfolder, or need files from above.
// Throws if there is none, or no way to choose.
SurveyedProject locate_project(const fs::path& folder);

// Whether the project's files show that its PEP 517 backend compiles.
bool backend_compiles(const SurveyedProject& project);

// A matrix of backend cores.
Draft draft_backend_matrix(const SurveyedProject& project);

// For a project whose backend compiles nothing: a core for each CUDA, made from its sources or by its
// CMake or make build, beside the backend's Python files.
Draft draft_separate_cores(const SurveyedProject& project);

}  // namespace relctl
