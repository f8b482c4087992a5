#pragma once

#include "sources/facts.hpp"

namespace relctl {

// One record of containers/trace.c.
struct Access {
    enum class Kind : std::uint8_t { looked, ran, followed_link, wrote, listed };

    Kind kind = Kind::looked;
    std::string path;  // As the job sees it: absolute, or relative to the working folder.
    PathState state;   // What was there at the time.
};

// Nothing for a log that is not whole.
std::optional<std::vector<Access>> parse_trace(std::string_view log);

// Drops `.` and doubled slashes. `..` stays, since the part before it may be a link.
std::string without_dots(std::string_view path);

}  // namespace relctl
