#pragma once

#include "packaging/names.hpp"
#include "packaging/pyproject.hpp"
#include "plan/build_spec.hpp"
#include "secrets/secrets.hpp"

namespace relctl {

struct WheelSpec {
    std::optional<std::string> python;   // The one that the backend runs under. Nothing for relctl's choice.
    std::optional<std::string> machine;  // Nothing for the pure wheel.
    std::optional<std::string> variant;  // Its name suffix or local version.
    Strings cores;                       // The ids of their builds.
    bool is_for_one_python = false;
    WheelName name;  // With `*` for what only the backend knows.

    [[nodiscard]] bool is_pure() const { return !machine; }
};

// All that a release consists of, as plain values. planner.hpp makes one.
struct Plan {
    Recipe recipe;
    Pyproject project;
    std::vector<BuildSpec> cores;
    std::vector<WheelSpec> wheels;

    [[nodiscard]] bool needs_some_core() const { return recipe.require == Strings{"any"}; }

    [[nodiscard]] const BuildSpec& core(const std::string& id) const;

    // Every tag and id, sorted.
    [[nodiscard]] Strings core_names() const;

    // Those that the tags or ids name; all of them for no names. Throws for an unknown name.
    [[nodiscard]] std::vector<const BuildSpec*> select(const Strings& names) const;
};

// Those of the whole recipe: a secret that is meant for one core must not ship through another.
Secrets secrets_of(const Plan& plan);

}  // namespace relctl
