#pragma once

#include <map>
#include <string_view>

namespace relctl {

// The data files that are compiled into the program, by their path in the repository.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace relctl
