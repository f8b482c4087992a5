#pragma once

#include "plan/plan.hpp"
#include "recipe/recipe_file.hpp"

namespace relctl {

// Adds the wheels that `wheel.pypi` asks for. `is_whole` is false for a plan of one machine among several.
void add_wheels_for_pypi(Plan& plan, bool is_whole, const RecipeFile& file, Reader& reader);

// A wheel for PyPI that is built against a torch of another CUDA major than PyPI's.
void report_torches_not_on_pypi(const Plan& plan, const RecipeFile& file, Reader& reader);

}  // namespace relctl
