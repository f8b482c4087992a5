#pragma once

#include <map>

#include "artifact/facts.hpp"

namespace relctl {

// What a file is to its core, or to its wheel.
enum class Role : std::uint8_t {
    main,      // The library that core.json describes.
    output,    // Anything else that the build made.
    vendored,  // A copy of someone else's library.
    sidecar
};

using Roles = std::map<std::string, Role>;  // By member.

// `main` and `vendored` are what relctl knows, and either may be empty. A build may also have vendored
// by itself. That is believed only of a library that is named as auditwheel names its copies, below
// `dest`, and that another of the binaries needs.
Roles roles_of(const std::vector<const MemberFacts*>& binaries, const std::string& dest = {},
               const std::string& main = {}, const Strings& vendored = {});

}  // namespace relctl
