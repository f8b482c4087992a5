#pragma once

#include "base/cache_folder.hpp"
#include "base/process.hpp"

namespace relctl {

// Why a job ended as it did, where its own output would not say: a timeout, or lack of memory.
void explain_ending(Problem& problem, const Outcome& outcome, int timeout_seconds, unsigned jobs);

// Keeps the scratch folder, and throws the failure with its log and a command that repeats it.
[[noreturn]] void fail_keeping(WorkFolder& work, Problem problem, const std::string& log,
                               const std::string& command);

}  // namespace relctl
