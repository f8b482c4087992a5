#pragma once

#include "compile/compiler_commands.hpp"

namespace relctl {

// What building a core consists of, as data. `build` runs these steps, and `plan --verbose` prints them.
//
// Making the graph reads no file and runs nothing. Whether a step comes from the cache is decided later,
// and so is the splitting of an nvcc call, since only that nvcc can list its stages.

struct Step {
    std::string name;  // Safe in a shell.
    std::string
        title;      // For people, and unique in its core: a source's path, "link", "command" or "backend".
    Strings after;  // The names of steps.
    Environment variables;
    std::string setup;                  // Shell text that runs first, in the same shell.
    std::vector<Strings> commands;      // They run in the source folder.
    std::optional<std::string> output;  // In the scratch folder. A command's are in its copy of the sources.
    std::optional<TranslationUnit> unit;

    [[nodiscard]] std::string script() const;  // For `sh -e`.
};

// Each step stands after those that it waits for, so the last one ends the build.
using StepGraph = std::vector<Step>;

// `scratch` is the scratch folder as a job sees it. The steps point into `core`.
StepGraph plan_steps(const BuildSpec& core, const Toolchain& tools, const std::string& scratch);

// The tools by their usual names, for showing steps without making or pulling an image.
Toolchain usual_toolchain(const BuildSpec& core);

}  // namespace relctl
