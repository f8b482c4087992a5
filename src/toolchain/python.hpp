#pragma once

#include "engine/engine.hpp"

namespace relctl {

// A Python that runs on this machine, for pip: the built-in builder's, or under `--engine host`
// the machine's own.
struct HostPython {
    fs::path program;
    std::string identity;
};

// With no version, any will do.
HostPython host_python(const Engine& engine, const std::optional<std::string>& version);

// A cached folder of packages, for PYTHONPATH. pip runs outside the container, with the user's
// configuration, so that the build itself needs no network.
fs::path python_packages(const HostPython& python, Strings requirements);

// Adds that folder, and its scripts, to a job whose PATH is set.
void add_python_packages(Job& job, const Engine& engine, const fs::path& folder);

}  // namespace relctl
