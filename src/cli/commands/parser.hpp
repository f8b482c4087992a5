#pragma once

#include "commands/command.hpp"

namespace relctl {

struct Invocation {
    std::function<Report()> run;
    std::string format;
};

// Its own, after `--format`, whose value goes to `format`.
std::vector<Flag> flags_of(const Subcommand& command, std::string* format = nullptr);

// Throws an Error for wrong usage.
Invocation parse_arguments(const std::vector<Subcommand>& commands, int count, const char* const* arguments);

}  // namespace relctl
