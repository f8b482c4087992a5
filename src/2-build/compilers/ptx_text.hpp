#pragma once

#include <functional>

#include "base/text.hpp"

namespace relctl {

// What becomes of the positions that -lineinfo gives to code from a dependency's headers.
enum class HeaderPositions : std::uint8_t {
    kept,
    fixed,    // All are on one line.
    numbered  // By their first use, so that only which of them are equal is left. For a key.
};

struct PtxRewrite {
    HeaderPositions positions = HeaderPositions::kept;
    std::function<bool(const std::string& path)> is_dependency;
    std::string_view stub;  // The host's side of the module. Names that it has must stay.
};

// The same code, without what would differ between two compiles of it: those positions, the time stamps that
// ptxas would look up, the numbers of string constants, and the order of variables.
std::string stable_ptx(std::string_view ptx, const PtxRewrite& rewrite);

}  // namespace relctl
