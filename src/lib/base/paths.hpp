#pragma once

#include <functional>

#include "base/files.hpp"

namespace relctl {

// Paths within a project or an archive are text, relative, with `/` between their parts.

// Resolves `.` and `..` by text alone. The top itself is "".
std::string normal_path(std::string_view path);
// False for an absolute path, and for one that climbs above the top.
bool stays_inside(std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
std::string base_name(std::string_view path);
std::string folder_of(std::string_view path);
// The way from a folder to a path, with `..` where it must climb. "." if they are the same.
std::string path_from(std::string_view folder, std::string_view path);

// Whether `path` is `folder` or lies under it, once symbolic links are followed.
bool is_within(const fs::path& path, const fs::path& folder);

// Sorted.
Strings names_in(const fs::path& folder);

// Files and symbolic links under `root`, sorted. `skip` can leave out a file or a whole folder.
Strings list_files(const fs::path& root, const std::function<bool(const std::string&)>& skip = {});

// Files and folders under `root` that match, sorted. `*` stays within a folder and `**` crosses them.
Strings expand_glob(const fs::path& root, const std::string& pattern);

}  // namespace relctl
