#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand explain_command();

}  // namespace relctl
