#pragma once

#include "plan/plan.hpp"
#include "verify/environment.hpp"
#include "verify/verify.hpp"

namespace relctl {

struct InstalledCore {
    CoreTrials trials;
    std::vector<CodeGroup> groups;

    [[nodiscard]] std::string path_in(const CleanEnvironment& environment) const;
};

// With no recipe, a core is a library that a sidecar describes, or any where there is none.
std::vector<InstalledCore> find_cores(const ArtifactFacts& wheel, const Expectations& expected,
                                      const std::optional<Plan>& plan);

}  // namespace relctl
