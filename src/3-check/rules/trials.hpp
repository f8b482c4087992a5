#pragma once

#include "rules/registry.hpp"

// The rules that are checked by running a wheel, in trial/.
namespace relctl::rule {
extern const Rule clash;
extern const Rule core_load;
extern const Rule import_failure;
extern const Rule import_warning;
extern const Rule left_out;
extern const Rule project_test;
extern const Rule smoke_test;
extern const Rule untried;
}  // namespace relctl::rule
