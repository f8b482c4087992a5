#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand cache_command();

}  // namespace relctl
