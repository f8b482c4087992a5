#pragma once

#include "trial/extras.hpp"
#include "trial/installation.hpp"
#include "trial/installed_cores.hpp"
#include "trial/request.hpp"

namespace relctl {

// The steps of a trial. Each is in a source file of its own.

// Few installers take a wheel variant, and those only beside its GPU. So the trial installs a copy in
// `folder`, with no label and with that variant's own requirements. Any other wheel is returned as it is.
ArtifactFacts as_plain_wheel(ArtifactFacts wheel, const fs::path& folder);

// The project's files that the wheel, or the sdist that it was built from, lacks and seems to need.
void check_left_out(const Candidate& candidate, Findings& findings);

// Paths and library names that two installed distributions both have. The wheel answers for those that it has
// a part in, and for those between two that it requires.
void check_clashes(const ArtifactFacts& wheel, const fs::path& site_packages, Findings& findings);

// Imports all of an installed wheel, and judges what failed. It adds to the last of `result.tried`, which
// says what is installed. Returns why the wheel's own tests could not run here, if that is so.
std::optional<Unproven> try_imports(const Candidate& candidate, const TrialSettings& settings,
                                    Installation& installation, Extras* extras, TrialResult& result);

// Loads the wheel again on each of the processors, until one works. Returns that one, or null. It adds to the
// last of `result.tried`, and throws if qemu cannot be had or cannot run it.
const Processor* try_on_oldest(const std::vector<Processor>& processors, const Candidate& candidate,
                               Installation& installation, TrialResult& result);

// A finding's remedy for an instruction that the oldest processor lacks.
std::string remedy_for_instructions(const Candidate& candidate);

// Runs PyPI's own validators on the metadata of a wheel or an sdist. They come from conda-forge, so the
// user's index need not have them.
void run_validators(const ArtifactFacts& artifact, Findings& findings);

// Trials that skipped nothing and found nothing, in the cache. One that `uses_index` holds for a day, since
// that moves on.
std::optional<TrialResult> load_pass(const std::string& key, bool uses_index);
void save_pass(const std::string& key, const TrialResult& result);

// Runs the recipe's `verify.smoke` once for each core, on this machine, and grades the cores on its GPU.
void run_smoke_tests(std::vector<InstalledCore> cores, const Candidate& candidate,
                     const TrialSettings& settings, const VerifyOptions& options, Verification& result);

}  // namespace relctl
