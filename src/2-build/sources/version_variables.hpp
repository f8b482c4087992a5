#pragma once

#include "sources/snapshot.hpp"

namespace relctl {

// What a backend reads from its environment to make the version. With these, it gives in a copy the
// version that it gives in the checkout.
Environment version_variables(const Snapshot& snapshot);

}  // namespace relctl
