#pragma once

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Both add to the last of `result.tried`, which says what is installed.

// Returns whether every package was imported, so that the wheel's own tests could run.
bool try_imports(const Candidate& candidate, Installation& installation, TrialResult& result);

// Returns the oldest of the processors on which that worked, or null.
const Processor* try_imports_on_oldest(const std::vector<Processor>& processors, const Candidate& candidate,
                                       Installation& installation, TrialResult& result);

// A finding's remedy for an instruction that the oldest processor lacks.
std::string remedy_for_instructions(const Candidate& candidate);

}  // namespace relctl
