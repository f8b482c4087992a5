#pragma once

#include "compile/project_sources.hpp"
#include "engine/engine.hpp"

namespace relctl {

// Whether it falls to the built-in builder to compile for another processor.
bool needs_cross_builder(const BuildSpec& core, const std::string& host);

// Throws if this machine cannot build the core.
Image image_for(const BuildSpec& core, const Plan& plan, const ProjectSources& sources, Engine& engine);

// For a core that needs_cross_builder() and has a build of its own. Nothing where the plan has no lock.
PackageSets choose_foreign_system(const BuildSpec& core, const Plan& plan);

// All that the core is built with, on each kind of machine that can build it. It installs next to nothing.
// `further` are the requirements that its backend asks for, step by step.
PackageSets choose_core_tools(const BuildSpec& core, const Plan& plan, const ProjectSources& sources,
                              Engine& engine, const std::vector<Strings>& further);

}  // namespace relctl
