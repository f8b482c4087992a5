#pragma once

#include "trial/request.hpp"

namespace relctl {

// Trials that found nothing wrong, in the cache. One that installed other packages holds for a day, since the
// index moves on.
std::optional<TrialResult> load_pass(const std::string& key);
void save_pass(const std::string& key, const TrialResult& result);

}  // namespace relctl
