#include "compilers/c_tokens.hpp"

namespace relctl {

std::string_view CTokens::next() {
    while (!text_.empty() && static_cast<unsigned char>(text_[0]) <= ' ') text_.remove_prefix(1);
    if (text_.empty()) return {};
    const char first = text_[0];
    std::size_t size = 1;
    if (first == '#') {
        size = text_.find('\n');
    } else if (first == '"' || first == '\'') {
        // The end of the line also ends it, as a raw string may have a lone quote.
        while (size < text_.size() && text_[size] != first && text_[size] != '\n')
            size += text_[size] == '\\' ? 2 : 1;
        ++size;
    } else if (is_name_character(first)) {
        const bool is_number = !is_c_name(text_);
        while (size < text_.size() && (is_name_character(text_[size]) || (is_number && text_[size] == '\'')))
            ++size;
    }
    const std::string_view token = text_.substr(0, size);
    text_.remove_prefix(token.size());
    return token;
}

}  // namespace relctl
