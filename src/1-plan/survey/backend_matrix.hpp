#pragma once

#include "survey/project.hpp"

namespace relctl {

// Whether the project's files show that its PEP 517 backend compiles.
bool backend_compiles(const SurveyedProject& project);

// A matrix of backend cores.
Draft draft_backend_matrix(const SurveyedProject& project);

}  // namespace relctl
