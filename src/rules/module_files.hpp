#pragma once

#include "rules/context.hpp"

namespace relctl {

// Files that are meant to be modules and that `import` cannot use, and tags that no Python takes.
void check_module_files(const CheckContext& context, Findings& findings);

}  // namespace relctl
