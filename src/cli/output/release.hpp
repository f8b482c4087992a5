#pragma once

#include "check/publish.hpp"
#include "output/report.hpp"

namespace relctl {

// The report of a command that writes files to upload.
Report report_release(Release release);

}  // namespace relctl
