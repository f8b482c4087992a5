#pragma once

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Loads the wheel again on each of the processors, until one works. Returns that one, or null. It adds to the
// last of `result.tried`, and throws if qemu cannot be had or cannot run it.
const Processor* try_on_oldest(const std::vector<Processor>& processors, const Candidate& candidate,
                               Installation& installation, TrialResult& result);

// A finding's remedy for an instruction that the oldest processor lacks.
std::string remedy_for_instructions(const Candidate& candidate);

}  // namespace relctl
