#pragma once

#include "artifact/facts.hpp"
#include "toolchain/resolver.hpp"

namespace relctl {

// The Pythons to try a wheel under: its own, or for abi3 the oldest and then the newest. Empty if relctl has
// none.
Strings pythons_to_try(const ArtifactFacts& wheel);

// What is installed beside the wheel, as "name==version". `more` are further requirements.
Strings highest_pins(const ArtifactFacts& wheel, const Resolver& resolver, const Strings& more = {});

// The same, with the lowest version of each direct dependency that has a floor, or that supplies a library.
// `highest` is a folder where the highest are installed. Nothing where there is no such dependency.
std::optional<Strings> lowest_pins(const ArtifactFacts& wheel, const Resolver& resolver,
                                   const fs::path& highest);

}  // namespace relctl
