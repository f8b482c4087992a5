#include "commands/init.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "plan/planner.hpp"
#include "sources/git.hpp"
#include "survey/backend_matrix.hpp"
#include "survey/separate_cores.hpp"

namespace relctl {
namespace {

struct InitFlags {
    std::string recipe = "release.yaml";
    std::string ci;  // Empty, or "github".
    bool force = false;
};

// Returns its notes.
Strings write_recipe(const fs::path& file) {
    const SurveyedProject project(fs::weakly_canonical(fs::absolute(file)).parent_path());
    const Draft draft =
        backend_compiles(project) ? draft_backend_matrix(project) : draft_separate_cores(project);
    std::string text =
        "# relctl's recipe. `relctl plan` shows what it means, and `relctl build` releases it.\n";
    for (const std::string& note : draft.notes) text += "# " + printable(note) + "\n";
    write_file(file, text + "version: 1\n" + draft.text);
    return draft.notes;
}

fs::path write_workflow(const fs::path& recipe, bool force) {
    const fs::path folder = fs::canonical(recipe).parent_path();
    const fs::path top = find_repository(folder).value_or(folder);
    fs::path file = top / ".github/workflows/release.yml";
    if (fs::exists(file) && !force) {
        throw Error(Exit::usage, file.string() + " exists already", "pass --force to replace it");
    }
    const std::string path = fs::relative(fs::canonical(recipe), top).string();
    if (path.contains("${{")) {
        throw Error(Exit::usage, "GitHub would read the recipe's path as an expression", "rename it");
    }
    write_file(file, replace_all(embedded_files().at("recipes/github.yml"), "RECIPE: release.yaml",
                                 "RECIPE: " + yaml_text(path)));
    return file;
}

// Writes a recipe for the project beside it, and on request a CI pipeline.
Report initialise(const InitFlags& options) {
    const bool exists = fs::exists(options.recipe);
    if (exists && options.ci.empty() && !options.force) {
        throw Error(Exit::usage, options.recipe + " exists already", "pass --force to replace it");
    }
    Strings files;
    Strings notes;
    if (!exists || options.ci.empty()) {
        notes = write_recipe(options.recipe);
        files.push_back(options.recipe);
    }
    load_plan(options.recipe);
    if (!options.ci.empty()) files.push_back(write_workflow(options.recipe, options.force).string());
    Report report{.json = {{"files", files}, {"notes", notes}}};
    for (const std::string& file : files) report.text += "wrote " + printable(file) + "\n";
    for (const std::string& note : notes) report.text += "  " + printable(note) + "\n";
    return report;
}

}  // namespace

Subcommand init_command() {
    const auto flags = std::make_shared<InitFlags>();
    return {.name = "init",
            .summary = "Write a recipe for the project in this folder",
            .example = "--ci github",
            .flags =
                {
                    {.names = "--recipe",
                     .target = &flags->recipe,
                     .value_name = "FILE",
                     .help = "The file to write",
                     .shows_default = true},
                    {.names = "--ci",
                     .target = &flags->ci,
                     .help = "Also write a release pipeline",
                     .choices = {"github"}},
                    {.names = "--force", .target = &flags->force, .help = "Replace the file if it exists"},
                },
            .run = [flags] { return initialise(*flags); }};
}

}  // namespace relctl
