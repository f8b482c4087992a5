#pragma once

#include <map>

#include "yaml/reader.hpp"

namespace relctl {

// Every name that there is, with its value in one build.
using Placeholders = std::map<std::string, std::optional<std::string>>;

// Replaces each {name} in the scalars under `node`, once. A name that is unknown, or has no value,
// is a problem. {{name}} stands for {name}, and ${name} is left alone.
void substitute(YamlNode& node, const Placeholders& values, Reader& reader);

}  // namespace relctl
