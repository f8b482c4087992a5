#pragma once

#include <string>

namespace relctl {

// A C++ symbol as its source spells it. Any other is returned as it is.
std::string demangle(const std::string& symbol);

// The first name in a C++ symbol: "std" for std::vector<int>::size(), and "scale" for scale(int).
std::string_view outermost_name(std::string_view symbol);

}  // namespace relctl
