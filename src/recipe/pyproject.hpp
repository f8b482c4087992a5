#pragma once

#include "base/files.hpp"

namespace relctl {

// What relctl needs from pyproject.toml. The defaults are PEP 517's, for a project with only setup.py.
struct Pyproject {
    bool exists = false;  // Either file does.
    std::string name;
    std::string version;  // Empty where it is dynamic.

    Strings build_requires{"setuptools>=40.8.0"};
    std::string backend = "setuptools.build_meta:__legacy__";
    Strings backend_path;
};

Pyproject read_pyproject(const fs::path& folder);

}  // namespace relctl
