#pragma once

#include "rules/registry.hpp"

namespace relctl {

// The rules that are checked by running a wheel: in trial/ and verify/.
namespace rule {
extern const Rule core_load;
extern const Rule import_failure;
extern const Rule left_out;
extern const Rule project_test;
extern const Rule smoke_test;
}  // namespace rule

}  // namespace relctl
