#pragma once

#include "recipe/core_keys.hpp"

namespace relctl {

// Reads a core for one cell. Problems go to the reader.
CoreSettings read_core(const KeyContext& context, CoreTemplate written, const CoreOptions& options);

}  // namespace relctl
