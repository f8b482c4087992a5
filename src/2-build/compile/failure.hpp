#pragma once

#include "cache/work_folder.hpp"
#include "engine/engine.hpp"
#include "plan/build_spec.hpp"

namespace relctl {

// Why a job ended as it did, where its own output would not say: a timeout, or lack of memory or disk
// space. `timeout_key` is the recipe's key for that job.
void explain_ending(Problem& problem, const Outcome& outcome, const Job& job, std::string_view timeout_key,
                    unsigned jobs);

// Keeps the scratch folder, and throws the failure with its log and a command that repeats the job.
[[noreturn]] void fail_keeping(WorkFolder& work, Problem problem, const std::string& log, const Job& repeat,
                               const Engine& engine);

// For Problem::cause: the same text in each cell that fails in that way. `first_error` is a line of its
// output.
std::string cause_of_failure(const BuildSpec& core, const Problem& problem, const std::string& first_error);

}  // namespace relctl
