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

std::string hide_addresses(std::string_view text) {
    std::string hidden;
    for (std::size_t at = 0; (at = text.find("://")) != std::string_view::npos;) {
        const bool is_file = text.substr(0, at).ends_with("file");
        hidden += text.substr(0, at + 3);
        text.remove_prefix(at + 3);
        if (is_file) continue;
        std::string_view address = text.substr(0, text.find_first_of(" \t\r\n`\"<>"));
        address = address.substr(0, address.find_last_not_of("').,:;") + 1);
        text.remove_prefix(address.size());
        const std::string_view authority = address.substr(0, address.find_first_of("/?#"));
        const std::string_view path = address.substr(0, address.find_first_of("?#")).substr(authority.size());
        const std::string file(path.substr(path.rfind('/') + 1));
        hidden += authority.substr(authority.rfind('@') + 1);
        if (address.size() > authority.size() + 1) hidden += "/***";
        if (matches_any({"*.whl", "*.whl.metadata", "*.tar.gz", "*.conda"}, file)) hidden += "/" + file;
    }
    return hidden.append(text);
}

}  // namespace relctl
