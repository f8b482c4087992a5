#pragma once

#include "plan/plan.hpp"

namespace relctl {

// What pip installed this relctl from, if that is an address or an index that a CI job can reach too.
std::optional<std::string> own_requirement();

// recipes/github.yml, with the parts that the plan needs. `recipe` is its path in the repository.
std::string github_workflow(const Plan& plan, const std::string& recipe, const std::string& package);

}  // namespace relctl
