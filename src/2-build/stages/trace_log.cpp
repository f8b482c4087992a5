#include "stages/trace_log.hpp"

#include "base/lists.hpp"

namespace relctl {

std::string without_dots(std::string_view path) {
    Strings parts = split(path, "/");
    std::erase(parts, ".");
    return (path.starts_with('/') ? "/" : parts.empty() ? "." : "") + join(parts, "/");
}

std::optional<std::vector<Access>> parse_trace(std::string_view log) {
    constexpr std::string_view end_mark("\0E\0", 3);
    constexpr std::string_view kinds = "LXRWN";  // In the order of Access::Kind,
    constexpr std::string_view states = "AFDO";  // and of PathState::Kind.
    if (!log.ends_with(end_mark)) return std::nullopt;
    log.remove_suffix(end_mark.size());
    Strings records = split(log, std::string_view("\0", 1));
    sort_unique(records);
    std::vector<Access> accesses;
    for (const std::string& record : records) {
        const auto [start, path] = split_once(record, " ");
        if (start.size() < 2 || !kinds.contains(start[0]) || !states.contains(start[1]) || path.empty())
            return std::nullopt;
        accesses.push_back({.kind = static_cast<Access::Kind>(kinds.find(start[0])),
                            .path = without_dots(path),
                            .state = {.kind = static_cast<PathState::Kind>(states.find(start[1])),
                                      .stamp = start.substr(2)}});
    }
    return accesses;
}

}  // namespace relctl
