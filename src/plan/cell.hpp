#pragma once

#include <map>

#include "recipe/recipe_file.hpp"

namespace relctl {

// A core is built once for each cell of its matrix. Ids and placeholders come from the axes, so a new
// axis starts as one more entry in axes_of().

// The value of each axis. One that the core does not use is absent.
using Cell = std::map<std::string, std::string>;

struct Axis {
    std::string name;
    Strings values;
    std::string (*in_id)(const std::string& value) = nullptr;  // How an id spells a value, if not as it is.
};

// `host` is the machine of a recipe that names none.
std::vector<Axis> axes_of(const KeyContext& context, const CoreTemplate& core, const std::string& host);

// Every combination. The first axis varies fastest.
std::vector<Cell> cells_of(const std::vector<Axis>& axes);

// The tag, and the value of each axis that has several: cu12-cp312-aarch64.
std::string id_of(const std::string& tag, const Cell& cell, const std::vector<Axis>& axes);

Placeholders placeholders_of(const Cell& cell, const std::vector<Axis>& axes);

}  // namespace relctl
