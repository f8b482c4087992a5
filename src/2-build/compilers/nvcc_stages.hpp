#pragma once

#include "compilers/call_plan.hpp"

namespace relctl {

// `listing` is what a call prints with --dryrun, when it keeps its files in `call_folder`. If the call writes
// a depfile, the plan has one whose fields are still to be filled.
OrReason<CallPlan> split_nvcc_listing(const std::string& listing);

}  // namespace relctl
