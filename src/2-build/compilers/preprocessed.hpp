#pragma once

#include "base/text.hpp"

namespace relctl {

// `# 12 "a.h" 1 3`
struct LineMarker {
    std::uint64_t line = 0;
    std::string_view file;
    std::string_view flags;  // " 1" enters the file, " 2" returns to it, and " 3" marks a system header.
};

std::optional<LineMarker> parse_line_marker(std::string_view line);

// A line marker, and all up to the next one.
struct TextPart {
    LineMarker marker;
    std::string_view text;
};

std::vector<TextPart> parts_of(std::string_view text);

// The line markers that enter a file. Of `# 1 "a.h" 1 3`, which enters a system header, `a.h" 1 3`.
Strings entering_markers(std::string_view text);

struct SourceLines {
    std::string_view file;
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    auto operator<=>(const SourceLines&) const = default;
};

}  // namespace relctl
