#pragma once

#include "base/process.hpp"

namespace relctl {

// uv does not read pip's configuration, which is where most users name their index.
struct UvSettings {
    Environment variables;
    Strings flags;
};

// `listing` is what `pip config list` prints. A UV_* variable that the user has set stays as it is.
UvSettings translate_pip_settings(const std::string& listing);

}  // namespace relctl
