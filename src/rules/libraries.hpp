#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule external_library;
}  // namespace rule

// Whether every needed library will be found on a user's system.
void check_libraries(const CheckContext& context, Findings& findings);

}  // namespace relctl
