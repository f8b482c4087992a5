#pragma once

#include <functional>
#include <variant>

#include "output/report.hpp"

namespace relctl {

// A command is data: its flags, and a function that runs it. Only parser.cpp knows the library that
// parses them, so a command's file compiles quickly.

// Most rows of a table give only the first four.
struct Flag {
    std::string names;  // "-j,--jobs". One with no dash is an argument.
    // What it sets. A list takes one value each time that the flag is given.
    std::variant<bool*, std::string*, Strings*, std::optional<std::string>*, std::optional<int>*> target;
    std::string value_name;  // "FILE"
    std::string help;
    Strings choices;
    std::optional<std::pair<int, int>> range;
    bool is_required = false;
    bool shows_default = false;
    std::string needs;     // An earlier flag, without which this one is refused.
    std::string variable;  // Of the environment, for when the flag is not given.
};

struct Subcommand {
    std::string name;
    std::string summary;
    std::string example;            // Its arguments.
    bool reports_findings = false;  // Then it has the formats `github` and `html` too.
    std::vector<Flag> flags;
    std::function<Report()> run;  // Keeps alive what the flags point to.
};

}  // namespace relctl
