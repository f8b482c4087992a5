#include "commands/all.hpp"
#include "pipeline/workflow.hpp"
#include "plan/planner.hpp"
#include "recipe/recipe_file.hpp"
#include "sources/git.hpp"
#include "survey/drafts.hpp"

namespace relctl {
namespace {

struct InitFlags {
    std::string recipe = "release.yaml";
    std::string ci;  // Empty, "github" or "gitlab".
    std::string ci_file;
    std::optional<std::string> package;
    bool force = false;
};

// For editors. git ignores it, as it belongs to this version of relctl.
void write_schema(const fs::path& folder) {
    write_file(folder / "schema.json", to_text(recipe_schema()));
    if (!fs::exists(folder / ".gitignore")) write_file(folder / ".gitignore", "*\n");
}

// Returns its notes.
Strings write_recipe(const fs::path& file) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
    const SurveyedProject project = locate_project(folder);
    Draft draft = backend_compiles(project) ? draft_backend_matrix(project) : draft_separate_cores(project);
    if (project.root != folder) {
        draft.text.insert(0, "source: " + yaml_text(fs::relative(project.root, folder).string()) +
                                 "  # The build reads files from above this folder.\n");
    }
    if (!project.empty_submodules.empty()) {
        draft.notes.push_back(
            "These submodules are empty, and were not read: " + join_some(project.empty_submodules) +
            ". If the build needs them, run `git submodule update --init --recursive`, and then `relctl init "
            "--force`.");
    }
    write_schema(file.parent_path() / ".relctl");
    std::string text =
        "# yaml-language-server: $schema=.relctl/schema.json\n"
        "# relctl's recipe. `relctl plan` shows what it means, and `relctl build` releases it.\n";
    for (const std::string& note : draft.notes) text += "# " + printable(note) + "\n";
    write_file(file, text + "version: 1\n" + draft.text);
    return draft.notes;
}

// Adds to the notes.
fs::path write_workflow(const Plan& plan, const InitFlags& flags, Strings& notes) {
    const fs::path recipe = fs::canonical(plan.recipe.file);
    const fs::path top = find_repository(recipe.parent_path()).value_or(recipe.parent_path());
    const fs::path usual = flags.ci == "gitlab" ? ".gitlab-ci.yml" : ".github/workflows/release.yml";
    const fs::path named = flags.ci_file;
    fs::path file = named.empty()             ? top / usual
                    : named.has_parent_path() ? named
                                              : top / usual.parent_path() / named;
    if (fs::exists(file) && !flags.force) {
        throw Error(Exit::usage, file.string() + " exists already",
                    "pass --force to replace it, or name another with --ci-file");
    }
    const WorkflowRequest request{flags.ci, fs::relative(recipe, top).string(),
                                  flags.package.or_else(own_requirement)};
    write_file(file, workflow_text(plan, request));
    if (!request.package) {
        notes.emplace_back(
            "the pipeline does not know where to get relctl: set the repository's variable RELCTL_PACKAGE to "
            "the address of its wheel or repository, or pass --package");
    } else if (request.cross_compiles() && std::ranges::contains(plan.recipe.machines, "aarch64")) {
        notes.emplace_back(
            "relctl's wheel is for x86_64, so aarch64 is cross-compiled; if there is one for each, write "
            "{machine} in --package");
    }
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
    const Plan plan = load_plan(options.recipe);
    if (!options.ci.empty()) files.push_back(write_workflow(plan, options, notes).string());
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
            .flags = {{.names = "--recipe",
                       .target = &flags->recipe,
                       .value_name = "FILE",
                       .help = "The file to write",
                       .shows_default = true},
                      {.names = "--ci",
                       .target = &flags->ci,
                       .help = "Also write a release pipeline",
                       .choices = {"github", "gitlab"}},
                      {.names = "--ci-file",
                       .target = &flags->ci_file,
                       .value_name = "FILE",
                       .help = "The pipeline's name or path, in place of the usual one",
                       .needs = "--ci"},
                      {.names = "--package",
                       .target = &flags->package,
                       .value_name = "SPEC",
                       .help = "What the pipeline installs for relctl; default: what this one came from",
                       .needs = "--ci"},
                      {"--force", &flags->force, "", "Replace the file if it exists"}},
            .run = [flags] { return initialise(*flags); }};
}

}  // namespace relctl
