#pragma once

#include "stages/call_plan.hpp"

namespace relctl {

// Whether this call of nvcc may be one that compiles sources, and leaves nothing but its output.
bool may_split_nvcc_call(const Strings& words);

// `listing` is what the call prints with --dryrun, when it keeps its files in `call_folder`. Nothing if any
// of it is of an unknown form.
std::optional<CallPlan> plan_nvcc_call(const Strings& words, const std::string& listing);

}  // namespace relctl
