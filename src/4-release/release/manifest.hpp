#pragma once

#include "cores/gate.hpp"

namespace relctl {

constexpr int manifest_format = 1;

// What a release was made from. `packages` are those that assembling it took. It never has the value of a
// variable in `pass_env`.
Json make_manifest(const Plan& plan, const GatedCores& cores, const std::vector<Verdict>& verdicts,
                   PackageSets packages);

// Writes it into the folder, with the archive of debug information. That of an addition keeps what the
// folder's says of the version's other files.
void write_manifest(Json manifest, const GatedCores& cores, const fs::path& folder, bool is_addition,
                    Release& release);

// Each package once. A vendored library whose package is not known stands for itself.
std::vector<Ingredient> libraries_in(const GatedCores& cores);

// For a merged wheel that is made again: that of the folder's manifest, or the next if the plan has other
// cores.
unsigned revision_after_manifest(const Plan& plan, const fs::path& folder);

}  // namespace relctl
