#pragma once

#include "base/files.hpp"

namespace relctl {

struct InitOptions {
    fs::path recipe;
    std::string ci;  // Empty, or "github".
    bool force = false;
};

// Writes a recipe for the project beside it, and on request a CI pipeline. Returns what it wrote.
std::vector<fs::path> initialise(const InitOptions& options);

}  // namespace relctl
