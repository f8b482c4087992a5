#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand check_command();

}  // namespace relctl
