#pragma once

#include "artifact/facts.hpp"
#include "dependencies/declared.hpp"
#include "engine/engine.hpp"
#include "toolchain/resolver.hpp"

namespace relctl {

// The Pythons to try a wheel under: its own, or for abi3 the oldest and the newest. Each is followed by those
// that take its place, should the dependencies have no wheels for it. Empty if relctl has none.
std::vector<Strings> pythons_to_try(const ArtifactFacts& wheel);

// Those that apply under the resolver's Python and processor, with those of extras.
DeclaredRequirements requirements_under(const ArtifactFacts& wheel, const Resolver& resolver);

// What to install beside a wheel, and the resolver that finds just that: its glibc is the oldest that has it
// all.
struct Solution {
    Resolver resolver;
    Strings pins;  // As "name==version".
};

// With the highest versions, and with `more` requirements. The last is what pip gives a user of today's
// systems, and a dependency that has only an sdist is built for it. If the resolver's own glibc gets older
// versions, those come first. Throws NoSolution and FailedBuild.
std::vector<Solution> highest_solutions(const ArtifactFacts& wheel, Resolver resolver, Engine& engine,
                                        const Strings& more = {});

// The highest that have wheels, with `more` requirements. Nothing if wheels alone do not meet them.
std::optional<Strings> pins_from_wheels(const ArtifactFacts& wheel, const Resolver& resolver,
                                        const Strings& more);

// Whether wheels alone meet its requirements.
bool has_wheels_for_all(const ArtifactFacts& wheel, const Resolver& resolver);

// With the lowest version of each direct dependency that has a floor, or that supplies a library. `highest`
// is a folder where the highest are installed. Nothing where there is no such dependency.
std::optional<Strings> lowest_pins(const ArtifactFacts& wheel, const Resolver& resolver,
                                   const fs::path& highest, const Strings& more);

}  // namespace relctl
