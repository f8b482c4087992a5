#pragma once

#include "commands/command.hpp"

namespace relctl {

// Each is in the source file of its name.

Subcommand build_command();
Subcommand assemble_command();
Subcommand plan_command();
Subcommand lock_command();
Subcommand tune_command();
Subcommand check_command();
Subcommand inspect_command();
Subcommand repair_command();
Subcommand verify_command();
Subcommand index_command();
Subcommand explain_command();
Subcommand init_command();
Subcommand shell_command();
Subcommand doctor_command();
Subcommand cache_command();
Subcommand schema_command();
// `commands` gives every command, this one too.
Subcommand completions_command(const std::function<std::vector<Subcommand>()>& commands);

}  // namespace relctl
