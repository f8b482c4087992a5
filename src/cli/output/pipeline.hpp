#pragma once

#include "output/report.hpp"
#include "pipeline/jobs.hpp"

namespace relctl {

// The matrices `jobs`, `shards` and `parts`, and a table of the jobs if any is long, or if `is_asked_for`.
void add_pipeline(const Pipeline& pipeline, bool is_asked_for, Report& report);

}  // namespace relctl
