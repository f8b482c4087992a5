#pragma once

#include "artifact/facts.hpp"
#include "base/files.hpp"

namespace relctl {

// Binaries that were read before they were packed, by name, size and CRC.
using KnownMembers = std::map<std::tuple<std::string, std::uint64_t, std::uint32_t>, const MemberFacts*>;

struct ReadOptions {
    KernelDetail kernels;
    // Do not unpack a wheel that PyPI would refuse as a compression bomb.
    bool stop_at_pypi_ratio = false;
    Strings sidecars;  // Members whose text is wanted, beside the metadata and any core.json.
    bool reads_dlls = false;
    KnownMembers known;
};

// Reads each member once, in parallel, and writes nothing. Throws only if the path cannot be read.
ArtifactFacts read_artifact(const fs::path& path, const ReadOptions& options);

MemberFacts read_member(std::string name, Buffer content, const ReadOptions& options);

struct Digests {
    std::string sha256;
    std::uint32_t crc = 0;
};

// For content that was hashed as it came.
MemberFacts read_member(std::string name, Buffer content, Digests digests, const ReadOptions& options);

// The files that the paths name: each as it is, and a folder's wheels, sdists and libraries.
std::vector<fs::path> find_artifacts(const Strings& paths);

}  // namespace relctl
