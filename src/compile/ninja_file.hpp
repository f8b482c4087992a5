#pragma once

#include "compile/nvcc_stages.hpp"

namespace relctl {

// Writes build.ninja and a script for each stage. Each chain is the stages of one file. Earlier chains go
// first, and `last` after them all.
void write_ninja_file(const fs::path& scratch, const std::string& source_folder,
                      const std::vector<std::vector<Stage>>& chains, const Stage& last);

}  // namespace relctl
