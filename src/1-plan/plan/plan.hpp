#pragma once

#include "lock/lock.hpp"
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
    std::optional<std::string> abi3;  // The oldest Python that it serves, if it is to be abi3.
    Cell cell;                        // The values that all of its cores have.
    WheelName name;                   // With `*` for what only the backend knows.
    Index index = Index::pypi;
    std::optional<std::string> copy_of;  // The variant whose cores it has, under the plain name.
    std::vector<WheelSpec> builds;       // Of a merged wheel: the wheels that it stands for.

    [[nodiscard]] std::vector<WheelSpec> parts() const {
        return builds.empty() ? std::vector{*this} : builds;
    }
    // Whether it is merged, and its builds have several values of that axis.
    [[nodiscard]] bool merges(const std::string& axis) const;
    [[nodiscard]] bool is_pure() const { return !machine; }
};

struct SkippedCell {
    enum class Cause : std::uint8_t { excluded, impossible, served };  // The last by another cell's wheel.

    Cell cell;
    std::string reason;
    Cause cause = Cause::excluded;
};

// A wheel of the release, on any processor, and what its cores require.
struct WheelNeeds {
    WheelSpec wheel;
    Strings requirements;
};

// What sets a release apart from others of the project's version.
struct Edition {
    std::string nightly;    // Its date, as 20261231.
    unsigned revision = 0;  // A build tag, or the number of a post-release.
    bool is_post_release = false;

    [[nodiscard]] WheelName applied_to(WheelName name) const;
};

// All that a release consists of, as plain values. planner.hpp makes one.
struct Plan {
    Recipe recipe;
    Pyproject project;
    std::vector<BuildSpec> cores;
    std::vector<BuildSpec> unsampled;  // Those that --sample, --only or --part leaves out.
    std::vector<Strings>
        tried_elsewhere;  // The cores of each build of a merged wheel that another --part tries.
    std::vector<WheelSpec> wheels;
    std::vector<WheelNeeds> whole_release;  // With --machine or the like, other runs write some of these.
    std::vector<SkippedCell> skipped;
    Split split = Split::none;
    std::shared_ptr<const Lock> lock;  // Null where there is none.
    Strings stored;  // The cores that a merged wheel takes as an earlier run left them, under --only.
    Edition edition;

    [[nodiscard]] bool needs_some_core() const { return recipe.require == Strings{"any"}; }

    [[nodiscard]] const BuildSpec& core(const std::string& id) const;

    // Every tag and id, sorted.
    [[nodiscard]] Strings core_names() const;

    // Those that any of the names selects; all of them for no names. Throws if one selects none.
    [[nodiscard]] std::vector<const BuildSpec*> select(const Strings& names) const;
};

// `name` is an id, a tag, a glob of either, or a part of a cell: "python=3.12,cuda=13.0".
bool selects(const std::string& name, const BuildSpec& core);

// Those of the whole recipe: a secret that is meant for one core must not ship through another.
Secrets secrets_of(const Plan& plan);

}  // namespace relctl
