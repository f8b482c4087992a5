#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand tune_command();

}  // namespace relctl
