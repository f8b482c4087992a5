#include "survey/project.hpp"

#include "base/lists.hpp"
#include "dependencies/toolkit_parts.hpp"
#include "sources/file_list.hpp"

namespace relctl {

SurveyedProject::SurveyedProject(fs::path folder) : root(std::move(folder)) {
    python = read_pyproject(root);
    files = list_sources(root).files;
    if (!python.exists) {
        throw Error(Exit::usage, root.string() + " holds no pyproject.toml or setup.py",
                    "run this in the folder of the Python project");
    }
    if (!has("pyproject.toml") && !has("setup.py")) {
        throw Error(Exit::usage, "git ignores the project's files in " + root.string(),
                    "correct the .gitignore that names pyproject.toml or setup.py");
    }
    std::erase_if(files, [](const std::string& file) {
        return is_beside_the_product(file) || file.starts_with("third_party/") || file.starts_with("build/");
    });
}

std::string SurveyedProject::text_of(const std::string& file) const {
    return has(file) && fs::is_regular_file(root / file) ? read_text(root / file) : "";
}

bool SurveyedProject::has_cuda_sources() const {
    return std::ranges::any_of(files, [](const std::string& file) { return file.ends_with(".cu"); });
}

std::string SurveyedProject::build_text() const {
    std::string text;
    for (const std::string& file : files) {
        if (!is_build_file(file) || (file.ends_with(".py") && file.contains('/'))) continue;
        for (const std::string& line : split_lines(text_of(file))) text += split_once(line, "#").first + "\n";
    }
    return text;
}

// JSON's strings are YAML's too.
std::string yaml_text(const std::string& text) {
    // Other readers would take a number, or one of these words, for something else than text.
    const bool is_plain = is_word(text, "_./*-") && is_word(text.substr(0, 1), "_.") &&
                          !digits.contains(text[0]) &&
                          !std::ranges::contains(split("true false yes no on off null"), lower(text));
    return is_plain ? text : Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string yaml_list(const Strings& items) { return "[" + join(map_each(items, yaml_text)) + "]"; }

std::string yaml_mapping(const std::map<std::string, std::string>& values) {
    const auto entry = [](const auto& each) { return yaml_text(each.first) + ": " + yaml_text(each.second); };
    return "{" + join(map_each(values, entry)) + "}";
}

}  // namespace relctl
