#pragma once

#include "artifact/read.hpp"
#include "base/files.hpp"

namespace relctl {

// One reader for each kind of archive.

// Throws Malformed where the archive as a whole is unreadable.
void read_tar_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact);

// Throws Malformed where the archive as a whole is unreadable.
void read_zip_members(const MappedFile& file, const ReadOptions& options, ArtifactFacts& artifact);

}  // namespace relctl
