#pragma once

#include "plan/plan.hpp"

namespace relctl {

// What pip installed this relctl from, if that is an address that a CI job can reach too. A name is not
// enough: on the job's index it may be someone else's.
std::optional<std::string> own_requirement();

struct WorkflowRequest {
    std::string service;  // "github" or "gitlab"
    std::string recipe;   // Its path in the repository.
    std::optional<std::string>
        package;  // With {machine} for a job's processor. Else a variable must give it.

    // Whether the package is a wheel for x86_64 alone, so that no job can run on another processor.
    [[nodiscard]] bool cross_compiles() const;
};

// recipes/github.yml or gitlab.yml, with the parts that the plan needs.
std::string workflow_text(const Plan& plan, const WorkflowRequest& request);

}  // namespace relctl
