#pragma once

#include "base/text.hpp"

namespace relctl {

// Whether a tool says that it, or one that it ran, was killed or ran out of memory.
bool reports_no_memory(const std::string& output);

// Whether a tool says one of these globs of itself, and not in quoting a source.
bool tool_reports(const std::string& output, const Strings& signs);

}  // namespace relctl
