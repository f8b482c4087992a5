#pragma once

#include "base/text.hpp"

namespace relctl {

// Told by its name, or by a password in a URL.
bool is_secret(const std::string& name, const std::string& value);
// Replaces the values of those of these variables that are secrets.
std::string hide_values(std::string text, const Strings& names);

}  // namespace relctl
