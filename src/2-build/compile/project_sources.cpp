#include "compile/project_sources.hpp"

#include "base/paths.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "plan/locked_names.hpp"

namespace relctl {

ProjectSources ProjectSources::of(const Plan& plan, const fs::path& out) {
    const Recipe& recipe = plan.recipe;
    const auto from_root = [&](const fs::path& file) {
        return normal_path(
            (fs::relative(fs::absolute(file).parent_path(), recipe.source) / file.filename()).string());
    };
    return {.root = recipe.source,
            .python_project = recipe.wheel.project,
            .project = plan.project,
            .outputs = {.out = out,
                        .project = recipe.source / recipe.wheel.project,
                        .project_name = escaped_name(plan.project.name.value_or("")),
                        .logs = redirected_output()},
            .own_files = {from_root(recipe.file), from_root(lock_path(recipe.file))}};
}

Selection ProjectSources::selection_for(const BuildSpec& core) const {
    Selection selection{.folder = "", .outputs = outputs};
    if (core.own_build() == nullptr) return selection;
    selection.globs = core.own_build()->inputs;
    if (!selection.globs.empty()) {
        // With less than the whole Python project, a backend would make another wheel, and not complain.
        selection.folder = core.makes_wheel() ? std::optional(python_project) : std::nullopt;
    }
    selection.with_history = selection.folder || std::ranges::contains(selection.globs, ".git");
    return selection;
}

const ProjectSources::Needs& ProjectSources::needs() const {
    if (!known_needs) {
        const Strings files = list_sources(root, outputs).files;
        known_needs = {.toolkit_parts = toolkit_parts_in(root, files),
                       .has_cmake_lists = std::ranges::any_of(files, [](const std::string& file) {
                           return base_name(file) == "CMakeLists.txt" && !is_beside_the_product(file);
                       })};
    }
    return *known_needs;
}

}  // namespace relctl
