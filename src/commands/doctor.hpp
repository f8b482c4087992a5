#pragma once

#include "commands/command.hpp"

namespace relctl {

Subcommand doctor_command();

}  // namespace relctl
