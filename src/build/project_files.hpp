#pragma once

#include <map>

#include "engine/engine.hpp"

namespace relctl {

// The user's sources. Nothing here writes to them.

using FileHashes = std::map<std::string, std::string>;

// Every file that git does not ignore, with or without a repository. `results` are paths that
// relctl writes to, which are never sources.
Strings project_files(const fs::path& root, const std::vector<fs::path>& results);

// The files that the globs name, and those under the folders that they name.
Strings files_matching(const fs::path& root, const Strings& globs);

// For a cache key: the names, with a mark on each executable file.
Strings with_modes(const fs::path& root, const Strings& files);

// Of a file's content, or of where a link to a folder points. Empty for a file that is missing.
std::string hash_of_source(const fs::path& path);

// Links are kept as links. One that leads out of `root` is left out, with a warning.
void copy_sources(const fs::path& root, const Strings& files, const fs::path& destination);

struct Repository {
    fs::path top;
    std::string revision;     // Empty before the first commit.
    std::string description;  // What `git describe` says, which is what versions are made from.
};

// The repository that tracks `folder`, if any.
std::optional<Repository> find_repository(const fs::path& folder);

// Changes with anything that a build could make a version from: commits, tags, the branch, the index.
std::string history_digest(const Repository& repository);

// Gives a copy of the repository's files a .git of its own. It has the history and the tags, through
// the mount that is returned, and none of the configuration, which may hold credentials.
Mount attach_history(const Repository& repository, const fs::path& copy, const Engine& engine);

}  // namespace relctl
