#pragma once

#include "packaging/wheel_draft.hpp"
#include "release/contents.hpp"

namespace relctl {

// Turns the backend's wheel into the planned one: its cores, name, tags and dependencies. Throws if
// that does not give the planned name.
void shape_wheel(WheelDraft& draft, const Plan& plan, const WheelContents& wheel);

// Of the libraries that its cores vendored, if there are any.
void add_bill_of_materials(WheelDraft& draft, const WheelContents& wheel);

// The backend's dependencies less `drop_requires`, and then `added`. `project` is the name to be.
Strings requirements_of(const Headers& metadata, const std::string& project, const Plan& plan,
                        const Strings& added);

// Adds the Python files of another core's wheel. Throws where the two disagree.
void merge_python_files(WheelDraft& draft, const GatedCore& first, const GatedCore& other);

// With the texts of their licences.
std::vector<Ingredient> ingredients_of(const std::vector<const GatedCore*>& cores);

}  // namespace relctl
