#pragma once

namespace relctl {

// Parses the command line, runs the command and prints its report. Returns the exit status.
int run_program(int count, const char* const* arguments);

}  // namespace relctl
