#pragma once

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

}  // namespace relctl
