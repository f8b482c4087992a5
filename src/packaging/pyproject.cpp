#include "packaging/pyproject.hpp"

#include <toml++/toml.h>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

Strings strings_of(const toml::node_view<const toml::node>& node, Strings absent) {
    const toml::array* array = node.as_array();
    if (array == nullptr) return absent;
    Strings values;
    for (const toml::node& item : *array) values.push_back(item.value_or(std::string()));
    return values;
}

std::string text_if_any(const fs::path& file) { return fs::is_regular_file(file) ? read_text(file) : ""; }

bool is_pure(const Pyproject& project, const fs::path& folder, const std::string& text) {
    const bool is_plain_backend = matches_any(
        {"setuptools.build_meta*", "hatchling.build", "flit_core.buildapi", "uv_build"}, project.backend);
    const bool has_plugins = !std::ranges::all_of(project.build_requires, [](const std::string& requirement) {
        return std::ranges::contains(
            split("setuptools setuptools-scm setuptools_scm wheel hatchling flit_core flit-core "
                  "uv_build uv-build"),
            lower(requirement.substr(0, requirement.find_first_of(" [(<>=!~;"))));
    });
    const bool has_code = fs::exists(folder / "setup.py") || fs::exists(folder / "setup.cfg") ||
                          fs::exists(folder / "hatch.toml") || !project.backend_path.empty() ||
                          matches_any({"*ext-modules*", "*cmdclass*", "*distutils*", "*hooks*"}, text);
    return is_plain_backend && !has_plugins && !has_code;
}

}  // namespace

bool mentions_abi3(std::string_view text) {
    return matches_any({"*abi3*", "*limited?api*", "*py?api*"}, lower(text));
}

Pyproject read_pyproject(const fs::path& folder) {
    const fs::path file = folder / "pyproject.toml";
    Pyproject project{.exists = fs::exists(file) || fs::exists(folder / "setup.py")};
    project.extends_version =
        matches_glob("*tag[-_][bd]*", text_if_any(folder / "setup.cfg") + text_if_any(file));
    for (const char* name : {"pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml"}) {
        project.may_use_abi3 = project.may_use_abi3 || mentions_abi3(text_if_any(folder / name));
    }
    if (!fs::exists(file)) return project;
    const std::string text = read_text(file);
    try {
        const toml::table table = toml::parse(text);
        project.name = table["project"]["name"].value<std::string>();
        project.version = table["project"]["version"].value<std::string>();
        project.build_requires = strings_of(table["build-system"]["requires"], project.build_requires);
        project.backend = table["build-system"]["build-backend"].value_or(project.backend);
        project.backend_path = strings_of(table["build-system"]["backend-path"], {});
        project.is_pure = is_pure(project, folder, text);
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
