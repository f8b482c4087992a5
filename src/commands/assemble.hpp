#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand assemble_command();

}  // namespace relctl
