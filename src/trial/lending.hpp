#pragma once

#include "base/files.hpp"

namespace relctl {

// For --borrow-packages. What the environment has already, such as the wheel's own commands, stays.
void lend_packages(const std::string& lender, const fs::path& site_packages, const fs::path& bin);

}  // namespace relctl
