#include "base/text.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <cstring>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <numeric>
#include <ranges>

#include "base/lists.hpp"

namespace relctl {
namespace {

bool is_control(char character) { return static_cast<unsigned char>(character) < 0x20 || character == 0x7f; }

// The length of the UTF-8 character that starts `text`, or 0 if there is none.
std::size_t character_length(std::string_view text) {
    namespace utf = boost::locale::utf;
    const char* end = text.begin();
    return utf::is_valid_codepoint(utf::utf_traits<char>::decode(end, text.end())) ? end - text.begin() : 0;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::ranges::iota(row, 0);
    for (const char character : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (character == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

bool consists_of(std::string_view text, std::string_view alphabet) {
    return !text.empty() && text.find_first_not_of(alphabet) == std::string_view::npos;
}

bool is_word(std::string_view text, std::string_view extra) {
    return !text.empty() && std::ranges::all_of(text, [&](char character) {
        return std::isalnum(static_cast<unsigned char>(character)) != 0 || extra.contains(character);
    });
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

int count_characters(std::string_view utf8) {
    return static_cast<int>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

bool has_control_character(std::string_view text) { return std::ranges::any_of(text, is_control); }

std::string_view trim(std::string_view text, std::string_view characters) {
    const std::size_t first = text.find_first_not_of(characters);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::string lower(std::string_view text) {
    return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    return boost::replace_all_copy(std::string(text), from, to);
}

Strings split(std::string_view text, std::string_view separators) {
    Strings pieces;
    boost::split(
        pieces, text, [&](char character) { return separators.contains(character); },
        boost::token_compress_on);
    std::erase(pieces, "");
    return pieces;
}

Strings split_lines(std::string_view text) {
    auto lines = std::ranges::to<Strings>(std::views::split(text, '\n'));
    if (text.ends_with('\n')) lines.pop_back();
    for (std::string& line : lines) {
        if (line.ends_with('\r')) line.pop_back();
    }
    return lines;
}

std::pair<std::string, std::string> split_once(std::string_view text, std::string_view separator) {
    const std::size_t at = text.find(separator);
    if (at == std::string_view::npos) return {std::string(text), {}};
    return {std::string(text.substr(0, at)), std::string(text.substr(at + separator.size()))};
}

std::string join(const Strings& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::string join_some(const Strings& parts, std::size_t most) {
    if (parts.size() <= most) return join(parts);
    const Strings shown(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(most));
    return fmt::format("{} and {} more", join(shown), parts.size() - most);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end()) return std::nullopt;
    return value;
}

bool matches_glob(const std::string& pattern, const std::string& text) {
    return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const Strings& patterns, const std::string& text) {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return matches_glob(pattern, text); });
}

std::string escape_glob(const std::string& text) {
    std::string escaped;
    for (const char character : text) {
        escaped.append(std::string_view("*?[\\").contains(character) ? "\\" : "") += character;
    }
    return escaped;
}

std::optional<std::string> nearest(std::string_view word, const Strings& candidates) {
    const std::string wanted = lower(word.substr(0, 64));
    std::optional<std::string> best;
    std::size_t best_distance = SIZE_MAX;
    for (const std::string& candidate : candidates) {
        const std::string other = lower(candidate);
        const std::size_t shorter = std::min(wanted.size(), other.size());
        const std::size_t distance = edit_distance(wanted, other);
        const bool is_close = distance <= std::max<std::size_t>(shorter / 3, 1) ||
                              (distance == 2 && std::ranges::is_permutation(wanted, other)) ||
                              (shorter > 2 && (other.starts_with(wanted) || wanted.starts_with(other)));
        if (!is_close || distance >= best_distance) continue;
        best = candidate;
        best_distance = distance;
    }
    return best;
}

std::string suggest(std::string_view word, const Strings& candidates) {
    const std::optional<std::string> close = nearest(word, candidates);
    return close ? fmt::format("did you mean `{}`?", *close) : "write one of " + join_some(candidates, 50);
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        const bool is_c1 = length == 2 && text[0] == '\xc2' && static_cast<unsigned char>(text[1]) < 0xa0;
        const bool escape = length == 0 || is_c1 || is_control(text[0]);
        result +=
            escape ? fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0])) : text.substr(0, length);
        text.remove_prefix(escape ? 1 : length);
    }
    return result;
}

std::string shell_quote(std::string_view word) {
    if (is_word(word, "_-+=/.,:@%")) return std::string(word);
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_join(const Strings& words) { return join(map_each(words, shell_quote), " "); }

std::string last_lines(const std::string& output, std::size_t count) {
    Strings lines = split_lines(output);
    if (lines.size() > count) lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(count));
    return join(lines, "\n");
}

std::size_t search(std::string_view text, std::string_view part, std::size_t from) {
    if (from >= text.size()) return std::string_view::npos;
    const void* found = memmem(&text[from], text.size() - from, part.data(), part.size());
    return found == nullptr ? std::string_view::npos
                            : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

}  // namespace relctl
