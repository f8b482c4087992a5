#pragma once

#include "base/quantity.hpp"
#include "plan/plan.hpp"

namespace relctl {

// Ways to release a part of a plan. Each leaves some of the wheels, and their cores.

// The first and the last wheel of each processor, which differ on every axis. Before wheels are merged.
void keep_sample(Plan& plan);

// The wheels of some cells, before they are merged. Each name is a core, or values such as "python=3.12". A
// cell must have one of the given values on each axis. Throws if that leaves none.
// A merged wheel keeps its other builds, as stored ones, unless it is to be trimmed.
void keep_only(Plan& plan, const Strings& names, bool trims);

// The builds of a release whose trials need the same large packages, by the ids of their cores.
std::vector<Strings> trial_groups(const Plan& plan);

// The wheels of a share of those groups. Of a merged wheel, only that share's builds are to be tried.
void keep_part(Plan& plan, Share part);

}  // namespace relctl
