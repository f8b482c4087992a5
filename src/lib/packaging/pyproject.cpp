#include "packaging/pyproject.hpp"

#include <sstream>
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

std::string text_if_any(const fs::path& file) { return fs::is_regular_file(file) ? read_text(file) : ""; }

// A value that setup.py or setup.cfg spells out for that keyword.
std::optional<std::string> setup_value(const fs::path& folder, const std::string& keyword) {
    for (const std::string& line : split_lines(text_if_any(folder / "setup.cfg"))) {
        const auto [name, value] = split_once(line, "=");
        if (replace_all(trim(name), "-", "_") == keyword) return std::string(trim(value));
    }
    for (const std::string& line : split_lines(text_if_any(folder / "setup.py"))) {
        const std::string after = split_once(split_once(line, "#").first, keyword).second;
        const Strings pieces = split(" " + std::string(trim(after, "\"'")), "\"'");
        const bool is_literal = pieces.size() > 1 && consists_of(pieces[0], " =:") &&
                                (pieces.size() == 2 || matches_any({",*", ")*", "}*"}, pieces[2]));
        if (is_literal) return pieces[1];
    }
    return std::nullopt;
}

std::optional<std::string> python_api_of(const toml::table& table) {
    const auto tools = table["tool"];
    if (tools["meson-python"]["limited-api"].value_or(false)) return "cp";
    const auto api = tools["scikit-build"]["wheel"]["py-api"].value<std::string>();
    if (api) return api->ends_with("py3") ? "py3" : api;
    return tools["distutils"]["bdist_wheel"]["py-limited-api"].value<std::string>();
}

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
    project.may_choose_tags =
        project.may_use_abi3 ||
        matches_any({"*get_tag*", "*python?tag*", "*root_is_pure*"}, text_if_any(folder / "setup.py"));
    project.requires_python = setup_value(folder, "python_requires");
    project.python_api = setup_value(folder, "py_limited_api");
    if (!fs::exists(file)) return project;
    const std::string text = read_text(file);
    try {
        const toml::table table = toml::parse(text);
        project.name = table["project"]["name"].value<std::string>();
        project.version = table["project"]["version"].value<std::string>();
        project.build_requires = strings_of(table["build-system"]["requires"], project.build_requires);
        project.backend = table["build-system"]["build-backend"].value_or(project.backend);
        project.may_choose_tags =
            project.may_choose_tags || matches_any({"mesonpy", "maturin"}, project.backend);
        project.backend_path = strings_of(table["build-system"]["backend-path"], {});
        project.is_pure = is_pure(project, folder, text);
        if (project.name &&
            !std::ranges::contains(strings_of(table["project"]["dynamic"], {}), "dependencies"))
            project.dependencies = strings_of(table["project"]["dependencies"], {});
        project.classifiers = strings_of(table["project"]["classifiers"], {});
        if (const auto given = table["project"]["requires-python"].value<std::string>())
            project.requires_python = given;
        if (const auto api = python_api_of(table)) project.python_api = api;
        if (const toml::table* tools = table["tool"].as_table()) {
            std::ostringstream json;
            json << toml::json_formatter(*tools);
            project.tools = Json::parse(json.str(), nullptr, false);
        }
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

std::string uv_config_with_default_index(const std::vector<fs::path>& files) {
    const auto prune = [](toml::table& table) {
        for (const std::string& key : split("extra-index-url index-strategy prerelease exclude-newer "
                                            "constraint-dependencies override-dependencies"))
            table.erase(key);
        if (!table["no-index"].value_or(false)) table.erase("find-links");
        toml::array defaults;
        if (toml::array* indexes = table["index"].as_array()) {
            for (toml::node& index : *indexes) {
                if (index.at_path("default").value_or(false)) defaults.push_back(*index.as_table());
            }
        }
        table.erase("index");
        if (!defaults.empty()) table.insert("index", defaults);
    };
    toml::table merged;
    for (const fs::path& file : files) {
        try {
            toml::table table = toml::parse(read_text(file));
            prune(table);
            if (toml::table* pip = table["pip"].as_table()) prune(*pip);
            merged.insert(table.begin(), table.end());
        } catch (const toml::parse_error& error) {
            throw Error(Exit::host, file.string() + " is not valid TOML: " + std::string(error.description()),
                        "correct it, so that `uv pip list` works");
        }
    }
    std::ostringstream text;
    text << merged;
    return text.str();
}

}  // namespace relctl
