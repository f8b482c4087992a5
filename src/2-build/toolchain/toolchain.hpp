#pragma once

#include "base/version.hpp"
#include "engine/engine.hpp"

namespace relctl {

// The tools of an image, as containers/probe.sh finds them. Paths are the image's.

struct Program {
    std::string path;
    std::string version;  // The first line that --version prints.
};

struct Nvcc {
    std::string home;
    Version version;
    Strings targets;          // Empty for an nvcc that cannot list them.
    bool takes_seed = false;  // --frandom-seed
    Strings programs;         // Those of nvlink, fatbinary, bin2c and ptxas that are beside it.
    // The toolkit's own folders, for the host compiler and the linker.
    Strings include_folders;
    Strings library_folders;
    bool comes_from_setup = false;

    [[nodiscard]] std::string path() const { return home + "/bin/nvcc"; }
};

struct Toolchain {
    std::string machine;
    std::string path;  // The image's PATH.
    std::optional<Program> cc;
    std::optional<Program> cxx;
    std::optional<Program> clang;
    std::optional<Program> cmake;
    std::optional<Program> ninja;
    std::optional<Program> sccache;
    std::optional<Program> python;
    std::optional<Nvcc> nvcc;
    std::optional<Version> cudnn;  // Of its headers.
    std::string digest;            // Of all that could change a result.
};

struct ToolchainQuery {
    std::optional<Version> cuda;
    std::optional<std::string> python;
    Strings cuda_homes;     // If any are given, no others are tried.
    int newest_gcc = 0;     // That the toolkit is known to accept.
    Environment compilers;  // CC and CXX, where they are chosen.
};

// The command that asks, and what its output says.
Strings probe_command(const ToolchainQuery& query);
Toolchain parse_toolchain(const std::string& answer);

// An image is asked once, and its answer cached. The host is asked every time.
Toolchain probe_toolchain(Engine& engine, const Image& image, const ToolchainQuery& query);

}  // namespace relctl
