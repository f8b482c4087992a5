#pragma once

#include <optional>

#include "formats/elf/layout.hpp"

namespace relctl {

// What the system's loader finds in the dynamic table. LIEF skips in silence what it cannot read, so
// its answer is held against this.
struct DynamicCounts {
    std::size_t needed = 0;
    std::size_t version_needs = 0;
    // Where no section header gives their number, LIEF has to guess it.
    std::optional<std::size_t> symbols;
};

// Throws Malformed for what would make the loader refuse the file or crash in it, and for tables that
// would cost LIEF far more than their size. Gives nothing for a static program.
std::optional<DynamicCounts> require_loadable(Bytes file, const ElfLayout& layout);

}  // namespace relctl
