#pragma once

#include "rules/judge.hpp"

namespace relctl {

// What a release command has to tell, whether or not it succeeded.
struct Release {
    Exit exit = Exit::ok;
    std::vector<Finding> findings;  // Those that belong to no artifact.
    std::vector<Verdict> verdicts;
    std::vector<fs::path> files;
    fs::path manifest;
    fs::path debug_archive;
    Strings libraries;  // A line for each package that relctl put into the wheels.
};

// If every verdict is clean, its files appear in `folder` together, or as nearly so as renames allow.
void publish_if_sound(Release& release, const fs::path& folder);

Strings file_names_of(const std::vector<Verdict>& verdicts);

}  // namespace relctl
