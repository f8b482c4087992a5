#pragma once

#include <map>

#include "base/text.hpp"

namespace relctl {

// What a merged wheel says of the builds that it holds.

constexpr const char* merged_builds_file = "relctl-builds.json";  // In its .dist-info folder.
constexpr const char* copied_source_suffix = ".source";           // Of one build's copy of a Python file.
constexpr const char* cuda_choice_variable = "RELCTL_PICK_CUDA";  // As in containers/picker.c.

struct MergedBuild {
    std::string id;  // That of its core.
    Strings cores;
    std::string python_tag;  // Those of the wheel that it would be alone.
    std::string abi_tag;
    std::string torch;      // "2.11", or empty.
    std::string cuda;       // "13.0", "none", or empty.
    Strings left_to_torch;  // Its requirements that the wheel does not state, as its torch meets them.
    // Where each file is stored that not all builds have alike, by the name that the project knows it by.
    std::map<std::string, std::string> files;
};

// Something that is stored more than once.
struct BuildDifference {
    std::string what;
    std::size_t copies = 0;
    std::uint64_t extra_bytes = 0;  // Installed, beyond the largest copy.
};

struct MergedBuilds {
    Strings axes;  // Those along which they differ.
    std::vector<MergedBuild> builds;
    std::string picker;  // Empty where the suffixes of the modules are enough.
    Strings kernel_libraries;
    std::vector<BuildDifference> differences;

    [[nodiscard]] bool differ_in(std::string_view axis) const;
};

std::string format_merged_builds(const MergedBuilds& merged);
MergedBuilds parse_merged_builds(std::string_view text);  // Throws Malformed.

}  // namespace relctl
