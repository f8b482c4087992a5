#pragma once

#include "rules/context.hpp"

namespace relctl {

namespace rule {
extern const Rule core_missing;
extern const Rule core_altered;
}  // namespace rule

// Whether the cores are those that the recipe describes.
void check_cores(const CheckContext& context, Findings& findings);
void check_sdist_has_no_core(const CheckContext& context, Findings& findings);

// The full compiler version, which a cubin may lack and a core's sidecar has.
Version compiler_of_member(const CheckContext& context, const MemberFacts& member);

}  // namespace relctl
