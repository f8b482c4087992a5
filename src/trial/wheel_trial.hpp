#pragma once

#include "engine/engines.hpp"
#include "trial/project_test.hpp"

namespace relctl {

// Installs one wheel under one Python at both ends of its pins, and imports and tests it. The `first` Python
// of a wheel also gets the lowest versions and the oldest processor. Throws Error for what could not be
// fetched or started.
struct WheelTrial {
    const Candidate& candidate;
    const TrialSettings& settings;
    ProjectTest* test = nullptr;
    std::string python;
    std::string machine;
    bool is_first = true;
    Strings find_links;

    void run(Engine& engine, TrialResult& result) const;
};

// The oldest glibc that the wheel's tags allow.
Version glibc_level_of(const Verdict& wheel);

}  // namespace relctl
