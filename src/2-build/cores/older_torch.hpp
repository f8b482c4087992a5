#pragma once

#include "compile/sandbox.hpp"

namespace relctl {

// Says whether the stored core of the last torch before the sandbox's would load with this one, if there is
// such a core.
void say_whether_older_core_binds(const Sandbox& sandbox, const fs::path& cores);

}  // namespace relctl
