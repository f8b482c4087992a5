#pragma once

#include "recipe/core_keys.hpp"

namespace relctl {

// The key `sidecar`: a name, `false`, or a mapping of `name` and `entries`.
Binding<CoreSettings, CoreContext> sidecar_binding();

}  // namespace relctl
