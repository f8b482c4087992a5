#pragma once

#include "binary/elf.hpp"

namespace relctl {

// Adds what the dynamic table and its symbols say. The file must have passed require_loadable().
// Throws Malformed.
void read_dynamic(Buffer file, ElfFacts& facts);

}  // namespace relctl
