#pragma once

#include "compile/sandbox.hpp"

namespace relctl {

// Fetches what the core's `downloads` lack in the cache, on this machine, and hands it all to the job under
// the addresses that its build asks for. Returns lines for sh, to run before the build. `root` holds the
// sources.
std::string add_downloads(Job& job, const Sandbox& sandbox, const fs::path& root);

// The addresses that a job asked for, and that `downloads` does not have.
Strings refused_downloads(const Sandbox& sandbox);

}  // namespace relctl
