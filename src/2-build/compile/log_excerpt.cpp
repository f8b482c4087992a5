#include "compile/log_excerpt.hpp"

#include <span>

#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_lines_before = 4;
constexpr std::size_t most_lines_of_error = 14;
constexpr std::size_t lines_of_ending = 3;
constexpr std::size_t lines_with_no_error = 20;
constexpr std::size_t longest_line = 400;

bool starts_error(const std::string& line) {
    static const Strings forms{"*: error: *",
                               "*: fatal error: *",
                               "*): error #*",
                               "*): catastrophic error*",
                               "*: Error: *",
                               "*: Fatal Error: *",
                               "nvcc fatal *",
                               "ptxas fatal *",
                               "ptxas *error *",
                               "nvlink error *",
                               "*: undefined reference to *",
                               "*ld: cannot find *",
                               "CMake Error*",
                               "*: ERROR: *",
                               "error\\[E[0-9]*"};
    return matches_any(forms, line);
}

// What a compiler says of where it is, before the error.
bool leads_to_error(const std::string& line) {
    return matches_any(
        {"In file included from *", " * from *:[0-9]*", "*: In *:", "*: in function *", "*required from *"},
        line);
}

bool starts_other_step(const std::string& line) {
    return matches_any(
        {"\\[[ 0-9]*[0-9%]\\] *", "ninja: *", "FAILED: *", "make*: \\*\\*\\* *", "-- *", "Traceback *"},
        line);
}

std::string joined_lines(std::span<const std::string> lines) {
    return join(map_each(lines,
                         [](const std::string& line) {
                             return line.size() > longest_line ? line.substr(0, longest_line) + " ..." : line;
                         }),
                "\n");
}

}  // namespace

LogExcerpt excerpt_of(const std::string& output) {
    Strings all = split_lines(output);
    std::erase_if(all, [](const std::string& line) { return trim(line).empty(); });
    if (all.empty()) return {};
    const std::span<const std::string> lines(all);
    // An error before the step that ninja names came from a test of the compiler.
    const auto failed =
        std::ranges::find_if(lines, [](const std::string& line) { return line.starts_with("FAILED: "); });
    const auto error =
        std::find_if(failed != lines.end() ? failed : lines.begin(), lines.end(), starts_error);
    if (error == lines.end())
        return {joined_lines(lines.last(std::min(lines.size(), lines_with_no_error))), lines.back()};

    const auto at = static_cast<std::size_t>(error - lines.begin());
    std::size_t start = at;
    while (start > 0 && at - start < most_lines_before && leads_to_error(lines[start - 1])) --start;
    std::size_t end = at + 1;
    while (end < lines.size() && end - at < most_lines_of_error && !starts_other_step(lines[end])) ++end;
    // The build may have gone on after that error, and failed for another reason.
    const std::size_t rest = lines.size() - end;
    std::string text = joined_lines(lines.subspan(start, end - start));
    if (rest > 0)
        text += (rest > lines_of_ending ? "\n...\n" : "\n") +
                joined_lines(lines.last(std::min(rest, lines_of_ending)));
    return {text, *error};
}

}  // namespace relctl
