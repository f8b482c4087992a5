#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand plan_command();

}  // namespace relctl
