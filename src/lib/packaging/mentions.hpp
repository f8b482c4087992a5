#pragma once

#include <set>

#include "base/files.hpp"

namespace relctl {

// What a wheel's Python code names, by the words in it.
struct Mentions {
    std::set<std::string> files;  // Each word with a dot that stands in quotes, or in a path there.
    std::set<std::string>
        opened_files;               // Those in a module that reads files beside itself. Tests do not count.
    std::set<std::string> modules;  // Each word of an import statement.
};

Mentions mentions_in_code(const fs::path& wheel);  // Throws Malformed.

}  // namespace relctl
