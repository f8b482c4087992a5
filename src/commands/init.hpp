#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand init_command();

}  // namespace relctl
