#pragma once

#include "recipe/core_keys.hpp"

namespace relctl {

// The values of a compiled core that name files and flags.

constexpr const char* the_sources = "the source folder";

// Whether relctl can compile a file of this name.
bool is_source_file(const std::string& path);

// The files that the globs match, each once.
Strings read_sources(const CoreContext& context, const YamlNode* node);

namespace types {

// A lone string is split at spaces; in a list each item is one argument.
Type<Strings> flags();
Type<Strings> nvcc_flags();

// A list of NAME or NAME=value, or a mapping.
Type<Strings> defines();

// In the sources; or, if absolute, in the image.
Type<Strings> folders();

}  // namespace types

}  // namespace relctl
