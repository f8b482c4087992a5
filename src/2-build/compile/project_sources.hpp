#pragma once

#include "plan/plan.hpp"
#include "sources/snapshot.hpp"

namespace relctl {

// Where a plan's sources are.
struct ProjectSources {
    fs::path root;
    std::string python_project;  // The folder with pyproject.toml, within the root.
    Pyproject project;
    NotSources outputs;
    Strings own_files;  // The recipe and its lock, from the root.

    // What they show that a builder must have.
    struct Needs {
        Strings toolkit_parts;
        bool has_cmake_lists = false;
    };
    mutable std::optional<Needs> known_needs;

    // `out` is the folder that receives the wheels.
    static ProjectSources of(const Plan& plan, const fs::path& out);

    // The files that a core's build could read.
    [[nodiscard]] Selection selection_for(const BuildSpec& core) const;

    // Reads all of them, at its first call.
    [[nodiscard]] const Needs& needs() const;
};

}  // namespace relctl
