#pragma once

#include "recipe/key.hpp"

namespace relctl {

// The key `matrix`.

// The value of each axis. One that a core does not use is absent.
using Cell = std::map<std::string, std::string>;

struct Axis {
    std::string name;
    Strings values;
    std::vector<YamlNode> nodes;  // Where the matrix has each value.

    [[nodiscard]] const YamlNode& node_of(const std::string& value) const;
};

// Globs for some of the axes. A cell matches if it has, on each of those, a value that one of them does.
struct PartialCell {
    std::map<std::string, Strings> globs;

    [[nodiscard]] bool matches(const Cell& cell) const;
};

struct Override {
    PartialCell when;
    YamlNode keys;  // Those of a core. They are read in each cell that matches.
};

struct Matrix {
    std::vector<Axis> axes;  // In the recipe's order.
    std::vector<PartialCell> exclusions;
    std::vector<Override> overrides;

    [[nodiscard]] const Axis* axis(std::string_view name) const;
};

Type<std::optional<Matrix>> matrix_type();

}  // namespace relctl
