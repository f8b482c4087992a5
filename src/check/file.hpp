#pragma once

#include "rules/judge.hpp"

namespace relctl {

// Reads as much of the file as these expectations will ask about.
ArtifactFacts read_for(const fs::path& file, const Expectations& expected, bool every_kernel);

Verdict check_file(const fs::path& file, const Expectations& expected);

}  // namespace relctl
