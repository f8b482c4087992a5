#pragma once

#include "check/publish.hpp"
#include "output/report.hpp"
#include "stages/pool.hpp"

namespace relctl {

// A report in each format.

std::string render_text(const Report& report);

// For standard error: the place in the input, the cause, and the remedy.
std::string render_error(const Error& error, bool colour);

constexpr int report_schema = 1;

std::string render_json(const Report& report);

Report report_of(const Error& error);

// One page that needs no other file.
std::string render_html(const Report& report);

// For GitHub Actions: the lines that become annotations, and the job's summary in Markdown.
std::string render_annotations(const Report& report);
std::string render_step_summary(const Report& report);

// The report of a command that writes files to upload.
Report report_release(Release release);

// Where the compilers' time went: the slowest files, with a column for each target. Empty if nothing was
// compiled or reused.
std::string time_text(const TimeAccount& account);

Json time_json(const TimeAccount& account);

}  // namespace relctl
