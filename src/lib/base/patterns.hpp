#pragma once

#include "base/text.hpp"

namespace relctl {

// Regular expressions, in Perl's syntax. `.` stays within a line, and `^` and `$` match at each line's ends.

// For each match, its groups from the first on. One that took no part is empty.
std::vector<Strings> find_all(const std::string& pattern, std::string_view text);

// The first group of each match.
Strings find_each(const std::string& pattern, std::string_view text);

bool has_match(const std::string& pattern, std::string_view text);

}  // namespace relctl
