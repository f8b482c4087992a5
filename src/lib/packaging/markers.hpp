#pragma once

#include <optional>

#include "base/text.hpp"
#include "packaging/variants.hpp"

namespace relctl {

// Where a wheel is installed: CPython on Linux or Windows.
struct MarkerEnvironment {
    std::string python;  // "3.12"
    std::string machine;
    std::optional<Strings> extras = Strings();  // Nothing for all that there are.
    std::string variant;                        // The wheel's label.
    VariantProperties properties;
    bool is_windows = false;
};

// `marker` is one that Requirement::parse() has accepted. An empty one holds.
bool marker_holds(std::string_view marker, const MarkerEnvironment& environment);

}  // namespace relctl
