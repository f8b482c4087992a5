#pragma once

#include "recipe/core_template.hpp"
#include "recipe/recipe.hpp"

namespace relctl {

// A core is built once for each cell of its axes. Tags, ids and placeholders come from the axes.

// Python, the rest of the matrix, and the processor. `host` is the machine of a recipe that names none.
std::vector<Axis> axes_of(const KeyContext& context, const CoreTemplate& core, const std::string& host);

// Every combination. The first axis varies fastest.
std::vector<Cell> cells_of(const std::vector<Axis>& axes);

// What sets a cell apart that a wheel's tags cannot say, such as cu12torch2.11. Nothing if no such axis
// has that many values.
std::optional<std::string> label_of(const Cell& cell, const std::vector<Axis>& axes, std::size_t values = 2);

// The tag, and then the Python and the processor where there are several: cu12-cp312-aarch64.
std::string id_of(const std::string& tag, const Cell& cell, const std::vector<Axis>& axes);

Placeholders placeholders_of(const Cell& cell, const std::vector<Axis>& axes);

// The core with the cell's own keys: its axes, and the overrides that match it.
CoreTemplate in_cell(CoreTemplate core, const Cell& cell, const Matrix& matrix);

// "cuda=13.0,python=3.12", as `--core` takes it.
std::string cell_text(const Cell& cell);

// The values on which two cells agree.
Cell shared_values(Cell cell, const Cell& other);

// What an axis such as `cxx11abi` says, if the cell has one.
std::optional<bool> asks_for_new_string_abi(const Cell& cell);

}  // namespace relctl
