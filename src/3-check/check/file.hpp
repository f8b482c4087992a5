#pragma once

#include "artifact/read.hpp"
#include "rules/judge.hpp"

namespace relctl {

// Reads as much of the file as these expectations will ask about.
ArtifactFacts read_for(const fs::path& file, const Expectations& expected, bool every_kernel,
                       const KnownMembers& known = {});

Verdict check_file(const fs::path& file, const Expectations& expected, const KnownMembers& known = {});

}  // namespace relctl
