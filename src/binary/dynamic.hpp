#pragma once

#include "binary/elf.hpp"
#include "binary/loadable.hpp"

namespace relctl {

// Adds what the dynamic table and its symbols say. `counts` are those of require_loadable().
// Throws Malformed.
void read_dynamic(Buffer file, const DynamicCounts& counts, ElfFacts& facts);

}  // namespace relctl
