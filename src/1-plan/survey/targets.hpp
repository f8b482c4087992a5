#pragma once

#include "gpu/tables.hpp"
#include "survey/project.hpp"

namespace relctl {

// The GPU targets that a project names, in its build or its workflows.
class ProjectTargets {
public:
    explicit ProjectTargets(const SurveyedProject& project);

    // Its list, less what that toolkit cannot build. Empty if it has none that reaches the GPUs of today.
    [[nodiscard]] std::string archs_for(const Toolkit& toolkit) const;

    // Its build passes targets of its own to nvcc.
    bool are_fixed = false;
    // Why those must stay, as in "builds for 9.0a". Empty if others may take their place.
    std::string why_kept;
    // A variable of its own that it takes them from, in a spelling that only its authors know.
    std::string own_variable;

private:
    using List = std::map<Arch, bool>;  // True for those with PTX.
    static List parse_list(const Strings& words);

    std::vector<List> lists_;
};

}  // namespace relctl
