#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule elf_damaged;
}  // namespace rule

// What can be wrong with one ELF file, whatever else is beside it.
void check_binaries(const CheckContext& context, Findings& findings);

}  // namespace relctl
