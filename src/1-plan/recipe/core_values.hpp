#pragma once

#include "recipe/core_binding.hpp"

namespace relctl {

// For the rows of core_keys.cpp whose value or default depends on more than its type.

std::string parse_image(const std::string& name);
Version parse_oldest_torch(const std::string& text);
Type<bool> is_choice(const std::string& word, const Strings& choices);
CoreReader<std::string> read_dest;
CoreReader<std::optional<std::string>> read_library;
CoreReader<std::optional<std::string>> python_of_cell;
void read_promise(const CoreContext& context, const YamlNode* node, CoreSettings& core);
CoreReader<std::optional<std::string>> read_variant;
CoreReader<bool> read_derive_requires;
CoreReader<std::optional<Strings>> read_toolkit;
CoreReader<Strings> read_vendor;
CoreReader<std::optional<std::string>> read_torch_index;
void read_backend(const CoreContext& context, const YamlNode* node, CoreSettings& core);
Json stored_backend(const CoreSettings& core);
CoreReader<std::optional<std::string>> read_docker_host;
void read_group_archs(const CoreContext& context, const YamlNode* node, CoreSettings& core);
Json stored_archs(const CoreSettings& core);
CoreReader<bool> read_rdc;
CoreReader<bool> read_lto;
CoreBinding compiler_binding();
Type<std::optional<std::string>> compression_modes();
CoreReader<bool> read_compress;
CoreReader<Strings> read_inputs;

// The key `sidecar`: a name, `false`, or a mapping of `name` and `entries`.
Binding<CoreSettings, CoreContext> sidecar_binding();

// Parses an arch list, and refuses targets that the toolkit lacks or that the recipe denies. With no node
// the list is the toolkit's recommended one.
ArchList read_archs(const CoreContext& context, const YamlNode* node, const Cuda& cuda);

}  // namespace relctl
