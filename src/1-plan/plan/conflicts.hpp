#pragma once

#include "plan/plan.hpp"
#include "recipe/recipe_file.hpp"

namespace relctl {

// What is wrong with a plan as a whole, though each of its keys is right. `file` is for the messages.

// Wheels that an index would refuse, and wheels or files that would overwrite each other.
void report_conflicts(const Plan& plan, const RecipeFile& file, Reader& reader);

// Promises in `support` that the arch lists of that machine's cores cannot keep. A trial is free of them.
void report_broken_promises(const Plan& plan, const std::string& machine, bool is_trial,
                            const RecipeFile& file, Reader& reader);

// Each value of an axis that no wheel serves, though the recipe does not exclude it.
void report_unused_values(const Plan& plan, Reader& reader);

}  // namespace relctl
