#pragma once

#include "engine/engine.hpp"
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

// Both fill in each core's `load` trial. The first returns what is wrong.
std::vector<Finding> load_in_builder(std::vector<InstalledCore>& cores, const Verdict& wheel, Engine& engine);
void load_where_installed(InstalledCore& core, const CleanEnvironment& environment);

}  // namespace relctl
