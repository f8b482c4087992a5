#pragma once

#include "build/core_record.hpp"
#include "build/workshop.hpp"

namespace relctl {

// Whether `build` would make a core again, judged from its record by the facts that the cache uses.

// The keys of the recipe that differ from those that it was built with.
Strings changed_settings(const CorePlan& core, const CoreRecord& record);

// Such as "csrc/a.h changed". `logs` held the output of earlier runs, and are no sources.
Strings changed_sources(const Plan& plan, const CorePlan& core, const CoreRecord& record,
                        const BuildOptions& options, const Strings& logs);

}  // namespace relctl
