#pragma once

#include "output/report.hpp"

namespace relctl {

constexpr int report_schema = 1;

std::string render_json(const Report& report);

Report report_of(const Error& error);

}  // namespace relctl
