#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand build_command();

}  // namespace relctl
