#pragma once

#include "base/host.hpp"
#include "toolchain/uv.hpp"

namespace relctl {

// Installs Python packages into a folder, from outside any container and with the user's index
// configuration, so that a build itself needs no network.

// A Python that runs on this machine: the built-in builder's, or under `--engine host` the machine's own.
struct HostPython {
    fs::path program;
    std::string identity;
    bool is_builders = false;
    std::string machine = host_machine();  // That the packages are for.
};

// The files are hard links into one store, so a package takes its space once, whichever folders hold it.
void install_python_packages(const HostPython& python, const Strings& requirements, const TorchSource& torch,
                             const fs::path& folder, bool use_cache = true);

}  // namespace relctl
