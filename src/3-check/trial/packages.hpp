#pragma once

#include "artifact/facts.hpp"

namespace relctl {

// What a user would import first, each with the path of its file in site-packages. In a namespace
// package, those are the packages under it.
std::map<std::string, std::string> top_level_packages(const ArtifactFacts& wheel);

// The "module:function" of each command that it installs, but for those of an extra.
std::map<std::string, std::string> commands_of(const ArtifactFacts& wheel);

// "demo._core" for demo/_core.abi3.so. Empty for a file in a place that `import` cannot name.
std::string module_name(const std::string& member);

// The files among a project's sources that those were made from, by the same paths.
std::map<std::string, std::string> package_sources(const ArtifactFacts& wheel, const Strings& sources);

// The sources' Python files that are not in the wheel, though they lie beside a module that is, or anywhere
// in one of its packages.
Strings modules_left_out(const ArtifactFacts& wheel, const Strings& sources);

// The Python file among the sources that is that module, or the first one in that package.
std::optional<std::string> source_of_module(const ArtifactFacts& wheel, const Strings& sources,
                                            const std::string& module);

}  // namespace relctl
