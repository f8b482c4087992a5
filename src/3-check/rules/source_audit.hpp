#pragma once

#include "gpu/tables.hpp"
#include "rules/finding.hpp"

namespace relctl {

// Warns of CUDA that compiles, and then misbehaves on some GPU. It reads text, so it can be wrong
// both ways. `gpus` are those for which the file must offer a path.
void audit_source(const std::string& path, std::string_view text, const std::vector<Gpu>& gpus,
                  Findings& findings);

}  // namespace relctl
