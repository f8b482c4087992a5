#include "stages/trace_log.hpp"

#include "base/lists.hpp"

namespace relctl {
namespace {

// Drops `.` and doubled slashes. `..` stays, since the part before it may be a link.
std::string without_dots(std::string_view path) {
    Strings parts = split(path, "/");
    std::erase(parts, ".");
    return (path.starts_with('/') ? "/" : "") + join(parts, "/");
}

}  // namespace

std::optional<std::vector<Access>> parse_trace(std::string_view log) {
    constexpr std::string_view end_mark("\0E\0", 3);
    if (!log.ends_with(end_mark)) return std::nullopt;
    log.remove_suffix(end_mark.size());
    Strings records = split(log, std::string_view("\0", 1));
    sort_unique(records);
    std::vector<Access> accesses;
    for (const std::string& record : records) {
        const auto [kind, rest] = split_once(record, " ");
        const auto [stamp, path] = split_once(rest, " ");
        if (!std::ranges::contains(Strings{"A", "D", "F", "L", "W"}, kind) || !path.starts_with('/'))
            return std::nullopt;
        Access& access = accesses.emplace_back(Access{.path = without_dots(path)});
        if (kind == "F") access.state = {.kind = PathState::Kind::file, .stamp = stamp};
        if (kind == "D") access.state.kind = PathState::Kind::folder;
        if (kind == "L") access.kind = Access::Kind::listed;
        if (kind == "W") access.kind = Access::Kind::wrote;
    }
    return accesses;
}

}  // namespace relctl
