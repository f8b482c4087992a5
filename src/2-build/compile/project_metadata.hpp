#pragma once

#include "plan/plan.hpp"

namespace relctl {

// What a project's wheel will say of itself, as far as it is known before anything is compiled.
struct ProjectMetadata {
    std::string name;
    std::string version;
    std::string requires_python;
    Strings requirements;

    // Nothing unless pyproject.toml has all of it.
    static std::optional<ProjectMetadata> stated_in(const Pyproject& project);
    static ProjectMetadata parse(std::string_view metadata_file);

    // The bound that rules out that core's Python or torch, if one does.
    [[nodiscard]] std::optional<std::string> bound_against(const BuildSpec& core, const Recipe& recipe) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProjectMetadata, name, version, requires_python, requirements)

// The backend's last answer for these sources, which the cache keeps for `plan` to show.
void remember_metadata(const Recipe& recipe, const ProjectMetadata& metadata);
std::optional<ProjectMetadata> remembered_metadata(const Recipe& recipe);

}  // namespace relctl
