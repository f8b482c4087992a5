#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand index_command();

}  // namespace relctl
