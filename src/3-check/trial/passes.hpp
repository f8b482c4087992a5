#pragma once

#include "trial/request.hpp"

namespace relctl {

// Trials that skipped nothing and found nothing, in the cache. One that `uses_index` holds for a day, since
// that moves on.
std::optional<TrialResult> load_pass(const std::string& key, bool uses_index);
void save_pass(const std::string& key, const TrialResult& result);

}  // namespace relctl
