#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace relctl {

// Throws an Error that says why it cannot be used.
std::unique_ptr<Engine> open_bubblewrap();

}  // namespace relctl
