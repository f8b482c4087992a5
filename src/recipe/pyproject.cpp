#include "recipe/pyproject.hpp"

#include <toml++/toml.h>

#include "base/error.hpp"

namespace relctl {
namespace {

Strings strings_of(const toml::node_view<const toml::node>& node, Strings absent) {
    const toml::array* array = node.as_array();
    if (array == nullptr) return absent;
    Strings values;
    for (const toml::node& item : *array) values.push_back(item.value_or(std::string()));
    return values;
}

}  // namespace

Pyproject read_pyproject(const fs::path& folder) {
    const fs::path file = folder / "pyproject.toml";
    Pyproject project{.exists = fs::exists(file) || fs::exists(folder / "setup.py")};
    if (!fs::exists(file)) return project;
    const std::string text = read_text(file);
    try {
        const toml::table table = toml::parse(text);
        project.name = table["project"]["name"].value_or(std::string());
        project.version = table["project"]["version"].value_or(std::string());
        project.build_requires = strings_of(table["build-system"]["requires"], project.build_requires);
        project.backend = table["build-system"]["build-backend"].value_or(project.backend);
        project.backend_path = strings_of(table["build-system"]["backend-path"], {});
    } catch (const toml::parse_error& error) {
        const Strings lines = split_lines(text);
        const toml::source_position& at = error.source().begin;
        throw Error(
            Problem{.message = "this is not valid TOML: " + std::string(error.description()),
                    .location = Location{.file = file.string(),
                                         .line = static_cast<int>(at.line),
                                         .column = static_cast<int>(at.column),
                                         .line_text = at.line - 1 < lines.size() ? lines[at.line - 1] : ""}});
    }
    return project;
}

}  // namespace relctl
