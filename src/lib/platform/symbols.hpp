#pragma once

#include <optional>

#include "base/version.hpp"

namespace relctl {

// The symbols that are in every Python's process: policies/glibc.yaml and policies/python.yaml.

// The release of glibc that added it.
std::optional<Version> glibc_release_with(const std::string& symbol);

bool is_python_symbol(const std::string& symbol);  // By its name alone.

// The Pythons that the table has, oldest first: "3.12", "3.13", "3.13t".
const std::vector<std::string>& known_pythons();
bool python_has(const std::string& python, const std::string& symbol);

// The release from which it is part of the stable ABI.
std::optional<Version> stable_python_with(const std::string& symbol);

}  // namespace relctl
