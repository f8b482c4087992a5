#pragma once

#include "plan/plan.hpp"
#include "trial/verify.hpp"

namespace relctl {

struct InstalledCore {
    CoreTrials trials;
    std::vector<CodeGroup> groups;
};

// With no recipe, a core is a library that a sidecar describes, or any where there is none.
std::vector<InstalledCore> find_cores(const ArtifactFacts& wheel, const Expectations& expected,
                                      const std::optional<Plan>& plan);

}  // namespace relctl
