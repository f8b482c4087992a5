#pragma once

#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace relctl {

namespace rule {
extern const Rule python_abi;
}  // namespace rule

// Whether each Python that the wheel's tags allow can import its modules.
void check_python_abi(const CheckContext& context, Findings& findings);

}  // namespace relctl
