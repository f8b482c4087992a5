#pragma once

#include "base/host.hpp"
#include "lock/lock.hpp"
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
    std::string version;                   // "3.12"
    const Lock* lock = nullptr;
    PackageSets packages;  // Of its own builder.
};

PackageRequest python_request(const HostPython& python, Strings requirements, const TorchSource& torch);

// Those of the lock. Failing that, the newest that keep as much of the lock as they can. Nothing where only
// pip could tell.
std::optional<Pins> choose_python_packages(const HostPython& python, const PackageRequest& request,
                                           const TorchSource& torch, bool use_cache = true);

// Exactly the pins, if there are any. The files are hard links into one store, so a package takes its space
// once, whichever folders hold it.
void install_python_packages(const HostPython& python, const PackageRequest& request,
                             const std::optional<Pins>& pins, const TorchSource& torch,
                             const fs::path& folder);

}  // namespace relctl
