#pragma once

#include <map>

#include "formats/elf/layout.hpp"

namespace relctl {

// Bytes in another library, which exports one symbol with the name that it is needed by.
struct ImportedData {
    std::string library;
    std::int64_t offset = 0;  // From that symbol.
};

// Cuts read-only sections out of an x86_64 or aarch64 library, and makes the pointers into them lead to other
// libraries, which it must need already. `imports` is by the address that a pointer had. Every other byte
// keeps its address, so code and debug information stay as they are. Throws Malformed.
Buffer move_sections_out(Buffer file, const Strings& sections,
                         const std::map<std::uint64_t, ImportedData>& imports);

}  // namespace relctl
