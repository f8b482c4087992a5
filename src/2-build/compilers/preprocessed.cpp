#include "compilers/preprocessed.hpp"

namespace relctl {

std::optional<LineMarker> parse_line_marker(std::string_view line) {
    if (!line.starts_with("# ")) return std::nullopt;
    const std::size_t start = line.find(" \"", 2);
    const std::size_t end = line.rfind('"');
    if (start == std::string_view::npos || end < start + 2) return std::nullopt;
    return parse_unsigned(line.substr(2, start - 2)).transform([&](std::uint64_t number) {
        return LineMarker{number, line.substr(start + 2, end - start - 2), line.substr(end + 1)};
    });
}

std::vector<TextPart> parts_of(std::string_view text) {
    std::vector<TextPart> parts;
    while (!text.empty()) {
        const std::size_t next = search(text, "\n# ");
        const std::string_view part = text.substr(0, next == std::string_view::npos ? next : next + 1);
        parts.push_back({parse_line_marker(part.substr(0, part.find('\n'))).value_or(LineMarker()), part});
        text.remove_prefix(part.size());
    }
    return parts;
}

Strings entering_markers(std::string_view text) {
    Strings markers;
    for (std::size_t start = 0; (start = search(text, "\n# 1 \"", start)) != std::string_view::npos;) {
        start += 6;
        const std::string_view marker = text.substr(start, text.find('\n', start) - start);
        if (marker.contains("\" 1")) markers.emplace_back(marker);
    }
    return markers;
}

}  // namespace relctl
