#pragma once

#include "base/bytes.hpp"

namespace relctl {

// The sections of a Windows DLL, without the copy that LIEF would make of each.

bool has_pe_magic(Bytes file);

// Empty if it has none of that name, which is at most eight characters long. Throws Malformed.
Bytes pe_section(Bytes file, std::string_view name);

// Has its header say that the file holds none of it.
void empty_pe_section(Buffer& file, std::string_view name);

}  // namespace relctl
