#include "compile/project_sources.hpp"

namespace relctl {

ProjectSources ProjectSources::of(const Plan& plan, const fs::path& out) {
    const Recipe& recipe = plan.recipe;
    return {.root = recipe.source,
            .python_project = recipe.wheel.project,
            .outputs = {.out = out,
                        .project = recipe.source / recipe.wheel.project,
                        .project_name = escaped_name(plan.project.name.value_or("")),
                        .logs = redirected_output()}};
}

Selection ProjectSources::selection_for(const BuildSpec& core) const {
    Selection selection{.folder = "", .outputs = outputs};
    if (core.command() == nullptr) return selection;
    selection.globs = core.command()->inputs;
    if (!selection.globs.empty()) {
        // With less than the whole Python project, a backend would make another wheel, and not complain.
        selection.folder = core.makes_wheel() ? std::optional(python_project) : std::nullopt;
    }
    selection.with_history = selection.folder || std::ranges::contains(selection.globs, ".git");
    return selection;
}

}  // namespace relctl
