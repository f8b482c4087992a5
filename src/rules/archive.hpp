#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule zip_structure;
extern const Rule size_limit;
}  // namespace rule

// Whether the ZIP or tar is sound, and small enough.
void check_archive(const CheckContext& context, Findings& findings);

}  // namespace relctl
