#pragma once

#include "compile/output.hpp"
#include "plan/build_spec.hpp"

namespace relctl {

// What compiling one CUDA source left, in a build that kept its intermediate files.
struct KeptFile {
    std::string source;
    fs::path object;
    std::map<Arch, fs::path> ptx;              // By stage 1. They all lie in one folder.
    std::map<Target, std::string> assemblers;  // A script that ends in the call of ptxas.
};

// Those that were compiled for the core's own `archs`, with no device link.
std::vector<KeptFile> kept_files(const BuildSpec& core, const BuildOutput& output);

}  // namespace relctl
