#pragma once

#include "compile/project_sources.hpp"
#include "cores/build_info.hpp"

namespace relctl {

// Whether `build` would make a core again, judged from its record by the facts that the cache uses.

// The keys of the recipe that differ from those that it was built with.
Strings changed_settings(const BuildSpec& core, const BuildInfo& info);

// `logs` held the output of earlier runs, and are no sources.
SourceChanges changed_sources(const BuildSpec& core, const BuildInfo& info, const ProjectSources& sources,
                              const Strings& logs);

}  // namespace relctl
