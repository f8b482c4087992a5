#pragma once

#include "artifact/facts.hpp"
#include "base/files.hpp"
#include "rules/finding.hpp"

namespace relctl {

// Paths and library names that two installed distributions both have. The wheel answers for those that it has
// a part in, and for those between two that it requires.
void check_clashes(const ArtifactFacts& wheel, const fs::path& site_packages, Findings& findings);

}  // namespace relctl
