#pragma once

#include "artifact/facts.hpp"

namespace relctl {

// A merged wheel, seen as the wheels that its builds would be alone. So every rule and trial applies to it.

// Fills in `merged`, or `unreadable_builds`, if the wheel lists its builds.
void read_merged_builds(ArtifactFacts& wheel);

// Each has its own tags and its own torch, its files under the names that the project knows, and the GPU code
// in the modules that use it. Empty unless the wheel is merged.
std::vector<ArtifactFacts> builds_in(const ArtifactFacts& wheel);

// The binaries that merging has added: the stubs, the picker and the libraries of GPU code.
ArtifactFacts added_by_merging(const ArtifactFacts& wheel);

// The modules whose GPU code a member holds, by the names that the project knows.
Strings users_of_kernels(const ArtifactFacts& wheel, const std::string& member);

// "demo/_C.so of torch2.11", for a member that is one build's copy. Otherwise empty.
std::string origin_of_copy(const ArtifactFacts& wheel, const std::string& member);

// The requirement that leads to this build, where torch does.
Strings torch_pin_of(const ArtifactFacts& build);

}  // namespace relctl
