#pragma once

#include "base/files.hpp"
#include "lock/lock.hpp"

namespace relctl {

// An ask that starts with `--` is a flag of micromamba's.
PackageRequest conda_request(const std::string& machine, Strings asks);

// Those of the lock. Failing that, the newest that keep as much of the lock as they can. `lock` may be null.
Pins choose_conda_packages(const PackageRequest& request, const Lock* lock);

// Pins that are locked, and so not fresh from the index, are first held against its hashes.
void install_conda_packages(const fs::path& prefix, const PackageRequest& request, const Pins& pins,
                            bool are_locked, const Strings& flags = {});

}  // namespace relctl
