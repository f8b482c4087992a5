#pragma once

#include "base/text.hpp"

namespace relctl {

// The part of a failed build's output that says why it failed.
struct LogExcerpt {
    std::string text;         // Its first error with the lines around it, and then how it ended.
    std::string first_error;  // One line: that of a compiler or a build system, or else the last.
};

LogExcerpt excerpt_of(const std::string& output);

}  // namespace relctl
