#pragma once

#include "packaging/pyproject.hpp"

namespace relctl {

// A project as `relctl init` finds it: without its tests, examples and documents.
class SurveyedProject {
public:
    explicit SurveyedProject(fs::path folder);  // Throws if it is no Python project.

    [[nodiscard]] bool has(const std::string& file) const { return std::ranges::binary_search(files, file); }
    [[nodiscard]] std::string text_of(const std::string& file) const;  // Empty for one that it lacks.
    [[nodiscard]] bool has_cuda_sources() const;

    // The text of all the files that tell its build systems what to do, less their comments.
    [[nodiscard]] std::string build_text() const;

    fs::path root;
    Pyproject python;
    Strings files;
};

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
