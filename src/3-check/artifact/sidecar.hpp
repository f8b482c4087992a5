#pragma once

#include "base/json.hpp"
#include "gpu/target.hpp"

namespace relctl {

// core.json, which loaders read.

constexpr int sidecar_format = 1;
constexpr const char* sidecar_name = "core.json";

// The arch numbers of one kind of code, as core.json lists them: ["80", "90a"].
Strings sidecar_archs(const std::vector<Target>& targets, CodeKind kind);

// Throws Malformed. A sidecar that a project wrote itself may have no `format`.
Json parse_sidecar(std::string_view text);

// The value if it is text, else "".
std::string text_at(const Json& object, const std::string& key);

}  // namespace relctl
