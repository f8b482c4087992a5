#include "compile/project_metadata.hpp"

#include "cache/cache.hpp"
#include "packaging/markers.hpp"
#include "packaging/metadata.hpp"
#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"

namespace relctl {
namespace {

// An edit of one of these files may rename the project, so the answer is then forgotten.
CacheEntry metadata_entry(const Recipe& recipe) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(recipe.source) / recipe.wheel.project);
    Strings key{"metadata", folder.string()};
    for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg"})
        key.push_back(fs::is_regular_file(folder / name) ? sha256_of_file(folder / name) : "");
    return {Section::probes, digest_of(key)};
}

}  // namespace

std::optional<ProjectMetadata> ProjectMetadata::stated_in(const Pyproject& project) {
    if (!project.name || !project.version || !project.dependencies) return std::nullopt;
    return ProjectMetadata{*project.name, *project.version, project.requires_python.value_or(""),
                           *project.dependencies};
}

ProjectMetadata ProjectMetadata::parse(std::string_view metadata_file) {
    const Headers headers(metadata_file);
    return {headers.first("Name").value_or(""), headers.first("Version").value_or(""),
            headers.first("Requires-Python").value_or(""), headers.all("Requires-Dist")};
}

std::optional<std::string> ProjectMetadata::bound_against(const BuildSpec& core, const Recipe& recipe) const {
    const std::string& python = core.python_of_wheel();
    if (core.cell.contains("python") && !allows_python(requires_python, python))
        return "Python " + requires_python;
    const std::optional<Torch>& torch = core.environment.torch;
    if (!torch || matches_any(map_each(recipe.wheel.drop_requires, escaped_name), "torch"))
        return std::nullopt;
    for (const std::string& text : requirements) {
        try {
            const Requirement requirement = Requirement::parse(text);
            if (lower(requirement.name) == "torch" &&
                !allows_release(requirement.specifiers, torch->version.first(2)) &&
                marker_holds(requirement.marker,
                             {.python = python_release(python).text(), .machine = core.machine()}))
                return text;
        } catch (const Malformed&) {
            return std::nullopt;  // The backend, or the check of its wheel, says what is wrong with it.
        }
    }
    return std::nullopt;
}

void remember_metadata(const Recipe& recipe, const ProjectMetadata& metadata) {
    save_checked(metadata_entry(recipe).claim(), metadata);
}

std::optional<ProjectMetadata> remembered_metadata(const Recipe& recipe) try {
    const Json stored = load_checked(metadata_entry(recipe).path());
    return stored.is_null() ? std::nullopt : std::optional(stored.get<ProjectMetadata>());
} catch (const Error&) {
    return std::nullopt;  // `plan` also works where there is no place for a cache.
}

}  // namespace relctl
