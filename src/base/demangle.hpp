#pragma once

#include <string>

namespace relctl {

// A C++ symbol as its source spells it. Any other is returned as it is.
std::string demangle(const std::string& symbol);

}  // namespace relctl
