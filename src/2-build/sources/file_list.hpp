#pragma once

#include "base/files.hpp"

namespace relctl {

// Which files are the project's sources. Nothing here writes to them.

// What lies among the sources, unknown to git, and is output. Core folders, manifests and the cache
// are known by their marks, and need no mention.
struct NotSources {
    fs::path out;                // Its wheels and sdists.
    fs::path project;            // What a backend has left here, such as build/lib.
    std::string project_name;    // As in file names. Its wheels and sdists, wherever they are.
    std::vector<fs::path> logs;  // Files that a run's own output goes to.
};

// The files that this process's output is redirected to.
std::vector<fs::path> redirected_output();

struct FileList {
    Strings files;             // Files and links, sorted.
    Strings repositories;      // Submodules and other clones inside, each before those inside it.
    Strings empty_submodules;  // Those that were never checked out.
};

// Every file that git does not ignore, with or without a repository. In an unpacked sdist, every file.
FileList list_sources(const fs::path& root, const NotSources& outputs = {});

// The files that the globs name, and those under the folders that they name.
Strings files_matching(const fs::path& root, const Strings& globs);

// The same, less what relctl wrote there.
Strings sources_matching(const fs::path& root, const Strings& globs, const NotSources& outputs);

// Removes from these files, which are relative to `root`, those that are output.
void remove_outputs(const fs::path& root, Strings& files, const NotSources& outputs);

}  // namespace relctl
