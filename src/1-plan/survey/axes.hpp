#pragma once

#include "base/version.hpp"
#include "survey/cibuildwheel.hpp"
#include "survey/project.hpp"

namespace relctl {

// The values of a first recipe's matrix.
struct DraftedAxes {
    Strings pythons;
    std::vector<Version> torches;
    std::vector<Version> cudas;
    Strings notes;
};

Strings usual_pythons();

DraftedAxes draft_axes(const SurveyedProject& project, const Cibuildwheel& cibuildwheel, bool has_torch,
                       bool has_cuda);

}  // namespace relctl
