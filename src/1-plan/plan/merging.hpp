#pragma once

#include "plan/plan.hpp"
#include "recipe/recipe_file.hpp"

namespace relctl {

// `wheel.merge`. The planner first plans the wheel that each build would be alone.

std::vector<Axis> unmerged_axes(std::vector<Axis> axes, const Recipe& recipe);

// Its values of the merged axes, but for the Python.
Cell merged_values(Cell cell, const Recipe& recipe);

void report_unmergeable(const Plan& plan, const RecipeFile& file, Reader& reader);

// Joins the wheels that differ only in merged axes.
std::vector<WheelSpec> merge_wheels(const std::vector<WheelSpec>& wheels, const Recipe& recipe);

// What the recipe makes a wheel require: once, or for each Python if it merges those.
std::vector<WheelNeeds> stated_needs(const Plan& plan, const WheelSpec& wheel);

}  // namespace relctl
