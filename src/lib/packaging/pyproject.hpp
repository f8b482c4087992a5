#pragma once

#include "base/files.hpp"
#include "base/json.hpp"

namespace relctl {

// What relctl needs from pyproject.toml. The defaults are PEP 517's, for a project with only setup.py.
struct Pyproject {
    bool exists = false;  // Either file does.
    std::optional<std::string> name;
    std::optional<std::string> version;  // Nothing where it is dynamic.
    bool extends_version = false;        // setuptools may add to it, by `tag_build`.

    Strings build_requires{"setuptools>=40.8.0"};
    std::string backend = "setuptools.build_meta:__legacy__";
    Strings backend_path;
    bool is_pure = false;       // Its backend runs none of the project's code, so it compiles nothing.
    bool may_use_abi3 = false;  // Its files mention Python's stable ABI.
    // Where its files say for certain that one wheel serves many Pythons: "py3", the oldest of an abi3
    // wheel, such as "cp310", or "cp" for abi3 from the Python that builds it on.
    std::optional<std::string> python_api;
    [[nodiscard]] bool serves_any_python() const { return python_api && python_api->starts_with("py3"); }
    bool may_choose_tags = false;  // Its backend or its setup.py may give a wheel such tags, unannounced.
    std::optional<std::string> requires_python;
    std::optional<Strings> dependencies;  // Nothing where only the backend knows them.
    Json tools = Json::object();          // The table `tool`.
    Strings classifiers;
};

bool mentions_abi3(std::string_view text);

Pyproject read_pyproject(const fs::path& folder);

// Those uv.toml files as one, without their further indexes, links and constraints. An earlier file wins.
std::string uv_config_with_default_index(const std::vector<fs::path>& files);

}  // namespace relctl
