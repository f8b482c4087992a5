#pragma once

#include "base/bytes.hpp"

namespace relctl {

// Of a Windows DLL, relctl needs only the sections that hold GPU code. LIEF would copy all of the file.

bool has_pe_magic(Bytes file);

// Empty if it has none of that name, which is at most eight characters long. Throws Malformed.
Bytes pe_section(Bytes file, std::string_view name);

}  // namespace relctl
