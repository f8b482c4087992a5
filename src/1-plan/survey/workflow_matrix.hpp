#pragma once

#include "base/version.hpp"
#include "survey/project.hpp"

namespace relctl {

// The matrix of the job that builds a project's CUDA wheels on GitHub. Each list is sorted, and may be empty.
struct WorkflowMatrix {
    std::string file;
    Strings pythons;
    std::vector<Version> torches;
    std::vector<Version> cudas;
};

WorkflowMatrix read_workflow_matrix(const SurveyedProject& project);

}  // namespace relctl
