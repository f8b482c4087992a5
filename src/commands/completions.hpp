#pragma once

#include "commands/command.hpp"

namespace relctl {

// `commands` gives every command, this one too.
Subcommand completions_command(const std::function<std::vector<Subcommand>()>& commands);

}  // namespace relctl
