#pragma once

#include <string>
#include <string_view>

namespace relctl {

// A text file as editors save it, as UTF-8 with LF line ends and no byte order mark. Throws an
// Error at the first place that is not text, or that only looks like a space.
std::string decode_text(const std::string& name, std::string_view content);

}  // namespace relctl
