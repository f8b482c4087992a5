#pragma once

#include "rules/registry.hpp"

namespace relctl {

// The rules that are checked by running a wheel: in release/load_test.cpp, and in verify/.
namespace rule {
extern const Rule core_load;
extern const Rule smoke_test;
}  // namespace rule

}  // namespace relctl
