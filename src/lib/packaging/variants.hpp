#pragma once

#include <map>

#include "base/json.hpp"
#include "base/text.hpp"

namespace relctl {

// Wheel variants, by the drafts of PEP 825 and 850: a wheel's variant.json, and the file that gathers them on
// an index.

constexpr const char* variant_file = "variant.json";
constexpr const char* null_variant = "null";  // It has no properties, and so fits every machine.

// By namespace and feature, the values of which a machine must have one.
using VariantProperties = std::map<std::string, std::map<std::string, Strings>>;

Json variant_metadata(const std::string& label, const VariantProperties& properties);

// Throws Malformed unless the text describes that one label.
VariantProperties parse_variant_metadata(std::string_view text, const std::string& label);

// Adds a wheel's to those of its version. Throws Malformed if they contradict each other.
void merge_variant_metadata(Json& all, const Json& more);

}  // namespace relctl
