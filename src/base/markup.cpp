#include "base/markup.hpp"

#include <fmt/format.h>
#include <map>

#include "base/text.hpp"

namespace relctl {

std::string escape_html(std::string_view text) {
    static const std::map<char, const char*> entities{
        {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
    std::string escaped;
    for (const char character : printable(text))
        escaped += entities.contains(character) ? entities.at(character) : std::string(1, character);
    return escaped;
}

std::string escape_url_path(std::string_view path) {
    std::string escaped;
    for (const char each : path) {
        escaped += is_word({&each, 1}, "/._-") ? std::string(1, each)
                                               : fmt::format("%{:02X}", static_cast<unsigned char>(each));
    }
    return escaped;
}

}  // namespace relctl
