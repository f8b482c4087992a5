#pragma once

#include <optional>

#include "base/files.hpp"

namespace relctl {

// Where a binary has the loader look for the libraries that it needs.
struct SearchPaths {
    std::string machine;
    Strings own;    // As the binary spells them.
    Strings rpath;  // Its own, and those of the binaries that load it.
    Strings runpath;
};

// Where this host's loader would find a library.
std::optional<fs::path> find_system_library(const std::string& name, const SearchPaths& paths);

}  // namespace relctl
