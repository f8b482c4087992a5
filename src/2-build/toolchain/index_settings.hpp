#pragma once

#include "base/process.hpp"

namespace relctl {

// Changes with all that tells pip and uv where to look and what to allow: their variables, their
// configuration files, and the constraints and folders of wheels that those name.
std::string index_digest();

// Changes with the files in those folders.
std::string digest_of_folders(const Strings& folders);

// The user's own uv.toml, and then the system's.
std::vector<fs::path> uv_config_files();

// Leaves a uv command only its default index, which is PyPI or stands for it, and no constraints.
void keep_only_default_index(Command& command, const fs::path& scratch);

// The variables of this process that uv reads.
Environment uv_variables();

}  // namespace relctl
