#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace relctl {

// Docker or Podman, here or at the address `remote`. Throws an Error that says why it cannot be used.
std::unique_ptr<Engine> open_container_engine(const std::string& program, const std::string& remote);

}  // namespace relctl
