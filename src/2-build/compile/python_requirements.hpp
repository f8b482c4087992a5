#pragma once

#include "compile/project_sources.hpp"
#include "toolchain/installer.hpp"

namespace relctl {

// The Python packages that a core's build needs.

// For a backend, those that pyproject.toml lists. It may ask for more as it runs.
Strings python_requirements(const BuildSpec& core, const ProjectSources& sources);

TorchSource torch_source(const BuildSpec& core);

// For the torch that it is built with.
std::string torch_requirement_of(const BuildSpec& core);

struct InstalledTorch {
    Version release;  // "2.11"
    std::optional<Version> cuda;
};

// The one in a folder of packages, by its version.py.
std::optional<InstalledTorch> installed_torch(const fs::path& packages);

// Throws if the folder of packages holds a torch for another CUDA major than the core's.
void require_fitting_torch(const BuildSpec& core, const fs::path& packages);

}  // namespace relctl
