#pragma once

#include "sources/facts.hpp"

namespace relctl {

// One record of containers/trace.c.
struct Access {
    enum class Kind : std::uint8_t { looked, wrote, listed };

    Kind kind = Kind::looked;
    std::string path;  // Absolute, as the job sees it.
    PathState state;   // What was there when it looked.
};

// Nothing for a log that is not whole.
std::optional<std::vector<Access>> parse_trace(std::string_view log);

}  // namespace relctl
