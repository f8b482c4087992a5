#pragma once

#include "base/files.hpp"
#include "base/host.hpp"
#include "base/version.hpp"
#include "engine/engine.hpp"
#include "packaging/pythons.hpp"

namespace relctl {

// The built-in builder: a root file system made from the definition in containers/.

struct BuilderRequest {
    std::optional<Version> cuda;
    int newest_gcc = 0;  // That the toolkit accepts. 0 for no limit.
    bool clang = false;
    std::optional<std::string> python;
    Strings packages;
    // Further parts of CUDA, from conda-forge. NVIDIA's wheels stand in where that has none.
    Strings cuda_packages;
    Strings cuda_wheels;
    std::optional<std::string> foreign_machine;  // Another processor, to compile for.
    const Lock* lock = nullptr;
    std::string host = host_machine();  // Another only to choose its packages.
};

constexpr const char* builder_prefix = "/opt/builder";

// It installs nothing.
PackageSets choose_builder_packages(const BuilderRequest& request);

// Made on first use, and cached.
Image obtain_builder(const BuilderRequest& request);

// The same, but nothing is made for the host engine, which runs no image.
Image builtin_image(const Engine& engine, const BuilderRequest& request);

}  // namespace relctl
