#pragma once

#include "artifact/read.hpp"
#include "base/files.hpp"

namespace relctl {

// Throws Malformed where the archive as a whole is unreadable.
void read_tar_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact);

}  // namespace relctl
