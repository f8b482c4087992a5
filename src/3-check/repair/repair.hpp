#pragma once

#include "check/publish.hpp"

namespace relctl {

struct RepairOptions {
    Strings wheels;
    std::string out = "dist";
    std::string policy;  // Empty or "auto" for the oldest that the wheel allows.
    Strings exclude;
    Strings include;
    std::string library_folder;                // Empty for <project>.libs.
    bool only_policy = false;                  // Do not add the older tag that the wheel also earns.
    std::optional<std::string> folder_suffix;  // In place of ".libs".
    std::optional<int> compression_level;
    bool keeps_tags = false;
    bool strips = false;
    bool allows_isa_level = false;
    bool allows_pure = false;
};

// Vendors, retags and checks each wheel. They appear in `out` only if all of them pass.
Release repair_wheels(const RepairOptions& options);

}  // namespace relctl
