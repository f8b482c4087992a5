#pragma once

#include "base/files.hpp"

namespace relctl {

// A cached folder with a program of this machine and its libraries, in which `run` starts it in any image.
fs::path portable_program(const fs::path& program);

}  // namespace relctl
