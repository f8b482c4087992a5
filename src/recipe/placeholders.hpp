#pragma once

#include <map>

#include "config/reader.hpp"

namespace relctl {

// Replaces each {name} in the scalars under `node`, once. A name with an empty value, or with none,
// is a problem. {{name}} stands for {name}, and ${name} is left alone.
void substitute(YamlNode& node, const std::map<std::string, std::string>& values, Reader& reader);

}  // namespace relctl
