#pragma once

#include "base/bytes.hpp"

namespace relctl {

// LIEF copies each entry and name that a DLL's tables point at, however often they point at the same one.
// This walks them first, and throws Malformed if that would be out of proportion to the file.
void require_modest_tables(Bytes file);

}  // namespace relctl
