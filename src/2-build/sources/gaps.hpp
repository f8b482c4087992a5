#pragma once

#include "sources/snapshot.hpp"

namespace relctl {

// What a snapshot lacks of the project, which a wheel made from it would then lack too.

// Warns of empty submodules, git-lfs pointers and links that lead out of the sources.
void warn_of_gaps(const Snapshot& snapshot);

// Whether this is what git-lfs leaves in place of a file that it has not fetched.
bool is_lfs_pointer(std::string_view content);

constexpr std::uint64_t largest_lfs_pointer = 1024;

// Throws if git ignores a file that says how the project is built.
void require_project_files(const Snapshot& snapshot, const std::string& project);

struct WithheldFile {
    std::string path;
    bool is_link = false;  // It lies behind a link that leads out of the sources. If not, git ignores it.
    bool may_be_litter = false;  // Such as a library from a build in place.
};

// The files that a backend would see in the checkout and might pack, but that are in neither the
// snapshot nor the wheel. `project` is the folder of pyproject.toml, and `members` are the wheel's.
std::vector<WithheldFile> withheld_files(const Snapshot& snapshot, const std::string& project,
                                         const Strings& members, const NotSources& outputs);

// For files that the backend does pack. Throws, unless they may all be litter: then it warns.
void report_withheld(const std::vector<WithheldFile>& files);

}  // namespace relctl
