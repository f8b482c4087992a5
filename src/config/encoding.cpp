#include "config/encoding.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string from_utf16(const std::string& name, std::string_view content, bool big_endian) {
    const ByteReader reader(as_bytes(content), "the file", big_endian);
    std::u16string units;
    for (std::size_t at = 0; at + 1 < content.size(); at += 2) units.push_back(reader.u16(at));
    try {
        if (content.size() % 2 == 0) {
            return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
        }
    } catch (const boost::locale::conv::conversion_error&) {
        throw Error(Exit::usage, name + " is not valid UTF-16", "save it as UTF-8");
    }
    throw Error(Exit::usage, name + " looks like UTF-16, but is cut short", "save it as UTF-8");
}

}  // namespace

std::string decode_text(const std::string& name, std::string_view content) {
    // UTF-16 shows in its byte order mark or, without one, in the zero half of an ASCII character.
    const bool big_endian = content.starts_with("\xfe\xff") || content.starts_with('\0');
    const bool is_utf16 = big_endian || content.starts_with("\xff\xfe") || content.find('\0') == 1;
    std::string text = is_utf16 ? from_utf16(name, content, big_endian) : std::string(content);
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
    int number = 0;
    for (const std::string& line : split_lines(text)) {
        const Location place{.file = name, .line = ++number, .column = 1, .line_text = line};
        const std::string code = cut(line, "#").first;
        if (!is_utf8(code) || has_control_character(replace_all(line, "\t", " "))) {
            throw Error(Problem{.message = "this line is not UTF-8 text",
                                .hint = "save the file as UTF-8",
                                .location = place});
        }
    }
    return text;
}

}  // namespace relctl
