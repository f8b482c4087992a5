#pragma once

#include "plan/plan.hpp"

namespace relctl {

// release.lock for release.yaml.
fs::path lock_path(const fs::path& recipe);

// From a lock, or from a manifest. Throws if it cannot be read.
Lock read_lock(const fs::path& file);

std::vector<LockedName> wheel_names_of(const Plan& plan);

// Throws if the plan gives a cell another label than the lock has, and says how to keep that.
void require_locked_names(const Plan& plan, const Lock& lock);

}  // namespace relctl
