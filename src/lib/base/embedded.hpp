#pragma once

#include <map>
#include <string_view>

#include "base/files.hpp"

namespace relctl {

// The data files that are compiled into the program, by their path in the repository. cmake/embed.cmake
// writes this function.
const std::map<std::string_view, std::string_view>& embedded_files();

// Writes one of them into `folder`, under its own name.
fs::path write_embedded(const std::string& name, const fs::path& folder);

}  // namespace relctl
