#pragma once

#include "base/quantity.hpp"
#include "engine/engine.hpp"

namespace relctl {

// The tools of an image, as containers/probe.sh finds them. Paths are the image's.
struct Toolchain {
    std::map<std::string, std::string> facts;

    // Empty where the image lacks it.
    [[nodiscard]] std::string get(const std::string& key) const;
    [[nodiscard]] bool has(const std::string& key) const { return facts.contains(key); }
    [[nodiscard]] Version nvcc_version() const;
    [[nodiscard]] std::string nvcc() const { return get("cuda_home") + "/bin/nvcc"; }
    // The toolkit's own folders, for the host compiler and the linker.
    [[nodiscard]] Strings include_folders() const;
    [[nodiscard]] Strings library_folders() const;
};

struct ToolchainQuery {
    Version cuda;
    std::string python;
    Strings cuda_homes;  // If any are given, no others are tried.
};

// An image is asked once, and its answer cached. The host is asked every time.
Toolchain probe_toolchain(Engine& engine, const Image& image, const ToolchainQuery& query);

}  // namespace relctl
