#pragma once

#include <algorithm>
#include <string_view>

namespace relctl {

// Splits preprocessed C or C++ into names, numbers, literals, single marks and whole `#` lines.
class CTokens {
public:
    explicit CTokens(std::string_view text) : text_(text) {}

    // Empty at the end.
    std::string_view next();

private:
    std::string_view text_;
};

// As in PTX, a name may have `$`.
inline bool is_name_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_' || character == '$' ||
           static_cast<unsigned char>(character) >= 0x80;
}

inline bool is_c_name(std::string_view token) {
    return !token.empty() && is_name_character(token[0]) && (token[0] < '0' || token[0] > '9');
}

// Calls `visit` with each line, without its end.
template <typename Visit>
void for_each_line(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        visit(line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
}

}  // namespace relctl
