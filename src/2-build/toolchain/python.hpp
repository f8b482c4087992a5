#pragma once

#include "engine/engine.hpp"
#include "toolchain/installer.hpp"

namespace relctl {

HostPython builders_python(const std::string& version, const Lock* lock, const std::string& machine);

// That, or on the host engine this machine's own. With no version, any will do.
HostPython host_python(const Engine& engine, const std::optional<std::string>& version, const Lock* lock,
                       const std::string& machine = host_machine());

struct PythonPackages {
    fs::path folder;
    PackageSets sets;      // Also those of the Python that installed them.
    PackageSets extended;  // What the lock has for the same requirements and more.
};

// A cached folder of packages, for PYTHONPATH, that is named after its content. Requirements that are not
// locked are resolved again after a day, when the index or the constraints change, and once in a run that may
// not `use_cache`.
PythonPackages python_packages(const HostPython& python, Strings requirements, const TorchSource& torch,
                               bool use_cache);

// The version of each package in such a folder, by its name as file names spell it.
std::map<std::string, std::string> installed_versions(const fs::path& folder);

// Adds that folder, and its scripts, to a job whose PATH is set. It replaces one that was added before.
void add_python_packages(Job& job, const Engine& engine, const fs::path& folder);
Mount python_packages_mount(const fs::path& folder);

}  // namespace relctl
