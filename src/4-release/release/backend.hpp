#pragma once

#include "cores/gate.hpp"
#include "engine/engines.hpp"

namespace relctl {

struct BackendRequest {
    std::string kind;                     // "wheel" or "sdist"
    std::optional<std::string> python;    // Nothing for relctl's choice.
    std::vector<const GatedCore*> cores;  // Put into the tree first, if the recipe asks for that.
    PlainFileSettings own;                // For the sdist or the pure wheel alone.
    bool only_asks = false;               // Then it makes no file.
};

struct BackendResult {
    fs::path file;
    PackageSets packages;
};

// Runs the project's own PEP 517 backend, offline, in a copy of the sources and a builder with no
// CUDA. Its file is in `folder`.
BackendResult run_backend(const Plan& plan, const BackendRequest& request, const BuildOptions& options,
                          Engines& engines, const fs::path& folder);

[[noreturn]] void blame_backend(const fs::path& file, const Malformed& error);

}  // namespace relctl
