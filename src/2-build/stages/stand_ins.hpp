#pragma once

#include "compilers/compiler.hpp"

namespace relctl {

// In a shard, a build gets an empty object for each source. These give the script that writes what the call
// would. `cc` is the job's C compiler.
std::string stand_in_script(const CallPlan& plan, const std::string& cc);

// For a call that has no plan. Nothing unless it plainly compiles to an object.
std::optional<std::string> stand_in_script(const Call& call, const std::string& cc);

// These keep a compiler cache of the project's own from storing a stand-in.
Environment stand_in_variables();

}  // namespace relctl
