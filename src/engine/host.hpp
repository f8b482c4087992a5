#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace relctl {

// For a job that already runs in a manylinux image. Nothing is isolated but the environment.
std::unique_ptr<Engine> open_host();

}  // namespace relctl
