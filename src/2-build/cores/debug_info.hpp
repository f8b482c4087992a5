#pragma once

#include "compile/output.hpp"
#include "compile/sandbox.hpp"

namespace relctl {

// In a core's folder. It holds ID.debug for each build id.
constexpr const char* debug_folder = "relctl-debug";

// Gives each binary that the build made a build id, and takes its symbols and debug information out.
void split_debug_info(BuildOutput& built, const Sandbox& sandbox);

// Sets the id to a hash of the file, so that what was taken out of it has no say in its bytes. Returns the
// id, or nothing if the file has no place for one.
std::optional<std::string> stamp_build_id(const fs::path& file);

}  // namespace relctl
