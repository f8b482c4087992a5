#pragma once

#include "stages/pool.hpp"

namespace relctl {

// Where the compilers' time went.

// The slowest files, with a column for each target. Empty if nothing was compiled or reused.
std::string time_text(const TimeAccount& account);

Json time_json(const TimeAccount& account);

}  // namespace relctl
