#pragma once

#include "recipe/recipe.hpp"

namespace relctl {

// Kinds of value that several parts of a recipe take. Problems go to `reader`.

// A path that stays inside `top`, in normal form.
std::optional<std::string> read_inner_path(Reader& reader, const YamlNode* node, std::string_view top);
Strings read_inner_paths(Reader& reader, const YamlNode* node, std::string_view top);

// A string for sh, or an argument list.
Strings read_command(Reader& reader, const YamlNode* node);

// The other way: the string as it was written, or the list quoted for sh.
std::string script_of(const Strings& command);

Environment read_settings(Reader& reader, const YamlNode* node);
Environment read_variables(Reader& reader, const YamlNode* node);
// A list of names, or a mapping of each to `secret`, `public` or `auto`.
Strings read_variable_names(Reader& reader, const YamlNode* node);
Secrecy read_secrecy(Reader& reader, const YamlNode* node);
Strings read_pythons(Reader& reader, const YamlNode* node);
Strings read_packages(Reader& reader, const YamlNode* node);
Strings read_requirements(Reader& reader, const YamlNode* node);
Support read_support(Reader& reader, const YamlNode* node, const CudaTables& tables);

}  // namespace relctl
