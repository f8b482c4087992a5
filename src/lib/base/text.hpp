#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace relctl {

using Strings = std::vector<std::string>;

constexpr std::string_view white_space = " \t\r\n";
constexpr std::string_view digits = "0123456789";

bool consists_of(std::string_view text, std::string_view alphabet);
// True for non-empty text of ASCII letters, digits and the characters in `extra`.
bool is_word(std::string_view text, std::string_view extra = {});
bool is_utf8(std::string_view text);
int count_characters(std::string_view utf8);
bool has_control_character(std::string_view text);

std::string_view trim(std::string_view text, std::string_view characters = white_space);
std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The non-empty pieces between any of the separators.
Strings split(std::string_view text, std::string_view separators = white_space);
// Every line, without its LF or CRLF.
Strings split_lines(std::string_view text);

// The end of a long output, which is where programs say what went wrong.
std::string last_lines(const std::string& output, std::size_t count = 40);
// The text on each side of the first separator. With none, all of it is on the left.
std::pair<std::string, std::string> split_once(std::string_view text, std::string_view separator);
std::string join(const Strings& parts, std::string_view separator = ", ");
// "a, b, c and 4 more"
std::string join_some(const Strings& parts, std::size_t most = 3);
// "1 file", "2 files"
std::string counted(std::size_t count, std::string_view noun);

std::optional<std::uint64_t> parse_unsigned(std::string_view text);

// Shell-style matching, in which `*` also crosses `/`.
bool matches_glob(const std::string& pattern, const std::string& text);
std::string escape_glob(const std::string& text);
bool matches_any(const Strings& patterns, const std::string& text);

// The candidate that `word` most likely misspells, if any is close.
std::optional<std::string> nearest(std::string_view word, const Strings& candidates);

// A hint: "did you mean `x`?", or if nothing is close, "write one of x, y".
std::string suggest(std::string_view word, const Strings& candidates);

// Escapes what a terminal would act on: control characters and broken UTF-8.
std::string printable(std::string_view text);
std::string shell_quote(std::string_view word);
std::string shell_join(const Strings& words);

// Where `part` next starts, or npos. Many times faster than find() on large texts.
std::size_t search(std::string_view text, std::string_view part, std::size_t from = 0);

}  // namespace relctl
