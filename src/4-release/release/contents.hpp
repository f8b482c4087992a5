#pragma once

#include "cores/gate.hpp"

namespace relctl {

// A wheel that is to be written, and the cores that go into it.
struct WheelContents {
    WheelSpec spec;
    std::vector<const GatedCore*> cores;
    Strings requirements;  // Those of the cores, as every file of its name and version must state them.
    std::vector<WheelContents> builds;  // Of a merged wheel.
};

// The planned wheels, less those whose optional cores are absent. Each of those gets a warning.
std::vector<WheelContents> choose_wheels(const Plan& plan, const GatedCores& cores,
                                         std::vector<Finding>& findings);

}  // namespace relctl
