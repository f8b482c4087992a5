#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand inspect_command();

}  // namespace relctl
