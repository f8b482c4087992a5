#pragma once

#include "plan/build_spec.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {

// What tells a project's own build which compilers to use, and for which targets.
Environment command_variables(const BuildSpec& core, const Toolchain& tools);

// A warning, where torch's build cannot be asked for the core's targets.
std::optional<std::string> torch_list_warning(const BuildSpec& core);

// A warning, where the build compiles a file for other targets than the core's.
std::optional<std::string> arch_warning(const BuildSpec& core, const std::string& file, Strings targets);

}  // namespace relctl
