#pragma once

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace relctl {

// Installs Python packages into a folder, from outside any container and with the user's index
// configuration, so that a build itself needs no network.

// A Python that runs on this machine: the built-in builder's, or under `--engine host` the machine's own.
struct HostPython {
    fs::path program;
    std::string identity;
    bool is_builders = false;
};

// Where torch comes from, if not from the user's usual index.
struct TorchSource {
    std::optional<std::string> index;
    std::optional<Version> cuda_on_own_index;  // On PyTorch's, whose address uv knows.
};

// The files are hard links into one store, so a package takes its space once, whichever folders hold it.
void install_python_packages(const HostPython& python, const Strings& requirements, const TorchSource& torch,
                             const fs::path& folder);

struct Resolution {
    Strings requirements;
    std::string python;  // "3.12"
    std::string machine;
    bool lowest = false;  // For those that are named. Theirs get the highest, as from any installer.
    Strings find_links;
};

// Installs them for that Python and processor, from wheels alone, so that none of their code runs.
// Returns uv's reason if no versions fit together.
std::optional<std::string> install_resolution(const Resolution& resolution, const fs::path& folder);

}  // namespace relctl
