#pragma once

#include "recipe/core.hpp"
#include "recipe/pyproject.hpp"
#include "wheel/names.hpp"

namespace relctl {

struct WheelPlan {
    std::string python;  // The one that the backend runs under. Empty for relctl's choice.
    std::string machine;
    std::string variant;  // Its name suffix or local version.
    Strings cores;        // Their ids. None for the pure wheel.
    bool is_for_one_python = false;
    WheelName name;  // With `*` for what only the backend knows.

    [[nodiscard]] bool is_pure() const { return machine == "any"; }
};

struct Plan {
    Recipe recipe;
    Pyproject project;
    std::vector<CorePlan> cores;
    std::vector<WheelPlan> wheels;
    bool needs_some_core = false;  // require: any

    [[nodiscard]] const CorePlan& core(const std::string& id) const;
    // Those that the tags or ids name; all of them for no names. Throws for an unknown name.
    [[nodiscard]] std::vector<const CorePlan*> select(const Strings& names) const;
};

struct PlanOptions {
    // Narrows `machines`; where the recipe has none, it replaces this machine's processor.
    std::string machine;
    // `check` needs no sources, and may run where there are none.
    bool find_sources = true;
    std::optional<std::string> trial_archs;
    Strings trial_cores;
};

// Throws one Error with every problem of the recipe. Downloads nothing and runs nothing.
Plan load_plan(const fs::path& recipe, const PlanOptions& options = {});

// What the recipe asks of an artifact that should hold these cores.
Expectations expectations_of(const Plan& plan, const Strings& core_ids);

// Whether a file of this name could serve as that wheel of the plan.
bool serves_as(const Plan& plan, const WheelPlan& wheel, const WheelName& name);

// The wheel of the plan that a file of this name would be, or null.
const WheelPlan* match_wheel(const Plan& plan, const WheelName& name);

}  // namespace relctl
