#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand repair_command();

}  // namespace relctl
