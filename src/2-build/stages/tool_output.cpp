#include "stages/tool_output.hpp"

#include <algorithm>

namespace relctl {

// A compiler also prints the source's own words: in lines that it quotes, which are indented, and in
// messages about a place in the source.
bool tool_reports(const std::string& output, const Strings& signs) {
    const Strings about_source{"[ \t]*",     "*:[0-9]*: error: *",  "*: warning*",
                               "*: note: *", "*([0-9]*): error: *", "*#error*"};
    return std::ranges::any_of(split_lines(output), [&](const std::string& line) {
        return matches_any(signs, line) && !matches_any(about_source, line);
    });
}

bool reports_no_memory(const std::string& output) {
    return tool_reports(output,
                        {"*: Killed signal terminated program*", "*died due to signal 9*",
                         "*terminated with signal 9*", "*: out of memory", "*: out of memory allocating *",
                         "*: memory exhausted", "virtual memory exhausted*"});
}

}  // namespace relctl
