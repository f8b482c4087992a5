#pragma once

#include "build/workshop.hpp"
#include "release/gate.hpp"

namespace relctl {

// Throws unless there is a Python project to take the wheel's files from. Cheap, so that it can
// come before an hour of compiling.
void require_project(const Plan& plan);

// Makes every file of the release and checks each. Only if all pass do they appear in `options.out`.
void assemble(const Plan& plan, const GatedCores& cores, const BuildOptions& options, Engines& engines,
              Release& release);

// If every verdict is clean, its files appear in `folder` together, or as nearly so as renames allow.
void publish_if_sound(Release& release, const fs::path& folder);

}  // namespace relctl
