#pragma once

#include "output/report.hpp"

namespace relctl {

std::string render_text(const Report& report);

// For standard error: the place in the input, the cause, and the remedy.
std::string render_error(const Error& error, bool colour);

}  // namespace relctl
