#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand shell_command();

}  // namespace relctl
