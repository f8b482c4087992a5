#pragma once

#include "survey/project.hpp"

namespace relctl {

// What [tool.cibuildwheel] says for Linux, in a recipe's terms.
struct Cibuildwheel {
    std::optional<Strings> pythons;  // If it chooses among them.
    Strings skipped_pythons;
    Strings machines;
    std::map<std::string, std::string> env;
    Strings pass_env;
    std::map<std::string, std::string> config_settings;
    std::optional<std::string> test_command;
    Strings test_requires;
    std::string before_all;
    Strings notes;  // What it says that has no counterpart.
};

// `pythons` are all that there are.
Cibuildwheel read_cibuildwheel(const Pyproject& project, const Strings& pythons);

}  // namespace relctl
