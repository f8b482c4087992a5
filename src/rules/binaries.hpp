#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule elf_damaged;
extern const Rule isa_level;
}  // namespace rule

// What can be wrong with one ELF file, whatever else is beside it.
void check_binaries(const CheckContext& context, Findings& findings);

// For a wheel that is not for Linux: the GPU code of its DLLs.
void check_windows_code(const CheckContext& context, Findings& findings);

}  // namespace relctl
