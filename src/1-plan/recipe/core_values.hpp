#pragma once

#include "recipe/core_binding.hpp"

namespace relctl {

// For the rows of core_keys.cpp whose value or default depends on more than its type.

std::string parse_image(const std::string& name);
Version parse_oldest_torch(const std::string& text);
Type<bool> is_choice(const std::string& word, const Strings& choices);
std::string read_dest(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
std::optional<std::string> read_library(const CoreContext& context, const YamlNode* node,
                                        const CoreSettings& core);
std::optional<std::string> python_of_cell(const CoreContext& context, const YamlNode* node,
                                          const CoreSettings& core);
void read_promise(const CoreContext& context, const YamlNode* node, CoreSettings& core);
std::optional<std::string> read_variant(const CoreContext& context, const YamlNode* node,
                                        const CoreSettings& core);
bool read_derive_requires(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
std::optional<Strings> read_toolkit(const CoreContext& context, const YamlNode* node,
                                    const CoreSettings& core);
Strings read_vendor(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
std::optional<std::string> read_torch_index(const CoreContext& context, const YamlNode* node,
                                            const CoreSettings& core);
void read_backend(const CoreContext& context, const YamlNode* node, CoreSettings& core);
Json stored_backend(const CoreSettings& core);
std::optional<std::string> read_docker_host(const CoreContext& context, const YamlNode* node,
                                            const CoreSettings& core);
void read_group_archs(const CoreContext& context, const YamlNode* node, CoreSettings& core);
Json stored_archs(const CoreSettings& core);
bool read_rdc(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
bool read_lto(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
CoreBinding compiler_binding();
Type<std::optional<std::string>> compression_modes();
bool read_compress(const CoreContext& context, const YamlNode* node, const CoreSettings& core);
Strings read_inputs(const CoreContext& context, const YamlNode* node, const CoreSettings& core);

}  // namespace relctl
