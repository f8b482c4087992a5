#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule filename;
}  // namespace rule

// Whether a wheel or an sdist holds the files that it must, under names that agree.
void check_wheel_metadata(const CheckContext& context, Findings& findings);
void check_sdist_metadata(const CheckContext& context, Findings& findings);

}  // namespace relctl
