#pragma once

#include "compile/job_slots.hpp"
#include "compile/options.hpp"
#include "compile/output.hpp"
#include "compile/project_sources.hpp"
#include "compile/sandbox.hpp"

namespace relctl {

// Builds a core from its `sources`. With `keep_intermediates`, nothing comes from the cache, and each
// source's PTX and cubins stay in the scratch folder, under keep/<unit>.
BuildOutput compile_core(const BuildSpec& core, const ProjectSources& sources, const BuildOptions& options,
                         Sandbox& sandbox, const JobSlots& slots, bool keep_intermediates = false);

}  // namespace relctl
