#pragma once

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace relctl {

struct DllImport {
    std::string library;  // In lower case, as Windows ignores it.
    Strings functions;    // One that is taken by its number is "#12".
    bool is_delayed = false;
};

struct DllTables {
    std::string platform;  // As in a wheel's tag. Empty for another processor.
    bool is_program = false;
    Version linker;        // 14.44 for MSVC's of that toolset.
    Version file_version;  // From its resources, if they state one.
    std::vector<DllImport> imports;
    Strings exports;  // Each by its name, and by its number.
};

// Throws Malformed.
DllTables read_dll_tables(Buffer file);

}  // namespace relctl
