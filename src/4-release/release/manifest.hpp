#pragma once

#include "cores/gate.hpp"

namespace relctl {

constexpr int manifest_format = 1;

// What was released, from what, with which tools. It holds the names of passed variables, and
// never their values.
Json make_manifest(const Plan& plan, const GatedCores& cores, const std::vector<Verdict>& verdicts);

}  // namespace relctl
