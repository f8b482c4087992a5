#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand verify_command();

}  // namespace relctl
