#pragma once

#include "packaging/pyproject.hpp"

namespace relctl {

// A project as `relctl init` finds it: without its tests, examples and documents.
class SurveyedProject {
public:
    // `sources` holds all that its build reads, and `python_project` is the folder of pyproject.toml in it.
    SurveyedProject(fs::path sources, std::string python_project);

    // These take a path from the Python project's folder.
    [[nodiscard]] bool has(const std::string& file) const;
    [[nodiscard]] std::string text_of(const std::string& file) const;  // Empty for one that it lacks.

    // The text of each of `files` whose name matches, less its # comments. The least deep come first.
    using Texts = std::vector<std::pair<std::string, std::string>>;
    [[nodiscard]] Texts texts_named(const Strings& globs) const;
    [[nodiscard]] Texts cmake_files() const;  // None if its backend does not run them.

    // setup.py, scripts like it, and the modules of the project that it imports.
    [[nodiscard]] Texts setup_files() const;

    // All that tells its build systems what to do.
    [[nodiscard]] std::string build_text() const;

    // The workflows of its repository, and the scripts beside them.
    [[nodiscard]] Texts ci_files() const;

    [[nodiscard]] bool has_cuda_sources() const;
    [[nodiscard]] bool uses_scikit_build_core() const { return python.backend == "scikit_build_core.build"; }

    fs::path root;
    std::string folder;
    Pyproject python;
    Strings files;               // From the root, as are the next two.
    Strings other_cuda_sources;  // Those in third_party, tests and the like.
    Strings empty_submodules;
};

std::string all_text(const SurveyedProject::Texts& texts);

// Values as a recipe spells them.
std::string yaml_text(const std::string& text);
std::string yaml_list(const Strings& items);
std::string yaml_mapping(const std::map<std::string, std::string>& values);

// A first recipe.
struct Draft {
    std::string text;
    Strings notes;  // What could not be told from the project.
};

}  // namespace relctl
