#pragma once

#include "output/report.hpp"

namespace relctl {

// One page that needs no other file.
std::string render_html(const Report& report);

}  // namespace relctl
