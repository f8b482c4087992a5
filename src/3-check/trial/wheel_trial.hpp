#pragma once

#include "engine/engines.hpp"
#include "trial/project_test.hpp"

namespace relctl {

// Installs one wheel under one Python at both ends of its pins, and imports and tests it. The `first` Python
// of a wheel also gets the extras, the lowest versions and the oldest processor. Throws Error for what could
// not be fetched or started.
struct WheelTrial {
    const Candidate& candidate;
    const TrialSettings& settings;
    ProjectTest* test = nullptr;
    Strings pythons;  // The first is used, unless the dependencies have wheels only for a later one.
    std::string machine;
    bool is_first = true;

    void run(Engine& engine, TrialResult& result) const;
};

}  // namespace relctl
