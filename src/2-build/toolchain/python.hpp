#pragma once

#include "engine/engine.hpp"
#include "toolchain/installer.hpp"

namespace relctl {

// With no version, any will do.
HostPython host_python(const Engine& engine, const std::optional<std::string>& version,
                       const std::string& machine = host_machine());

// A cached folder of packages, for PYTHONPATH, that is named after its content. The requirements are resolved
// again after a day, when the index or the constraints change, and once in a run that may not `use_cache`.
fs::path python_packages(const HostPython& python, Strings requirements, const TorchSource& torch,
                         bool use_cache);

// The version of each package in such a folder, by its name as file names spell it.
std::map<std::string, std::string> installed_versions(const fs::path& folder);

// Adds that folder, and its scripts, to a job whose PATH is set. It replaces one that was added before.
void add_python_packages(Job& job, const Engine& engine, const fs::path& folder);
Mount python_packages_mount(const fs::path& folder);

}  // namespace relctl
