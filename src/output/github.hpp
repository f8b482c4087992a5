#pragma once

#include "output/report.hpp"

namespace relctl {

// For GitHub Actions: the lines that become annotations, and the job's summary in Markdown.
std::string render_annotations(const Report& report);
std::string render_step_summary(const Report& report);

}  // namespace relctl
