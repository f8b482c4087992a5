#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand schema_command();

}  // namespace relctl
