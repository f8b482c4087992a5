#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule symbol_version;
extern const Rule platform_tag;
}  // namespace rule

// Whether the binaries keep the promise of their tags: machine and symbol versions.
void check_platform(const CheckContext& context, Findings& findings);

// The oldest tag that the symbol versions allow.
std::string computed_platform(const CheckContext& context);

}  // namespace relctl
