#pragma once

#include "check/publish.hpp"
#include "compile/options.hpp"
#include "cores/build_info.hpp"
#include "plan/expectations.hpp"
#include "plan/plan.hpp"
#include "rules/judge.hpp"

namespace relctl {

struct GatedCore {
    const BuildSpec* spec = nullptr;
    fs::path folder;
    BuildInfo info;
    std::vector<MemberFacts> members;  // Named by their place in the wheel, the sidecar too.
    Roles roles;
};

// Proof that the cores are complete, unaltered and sound. Only the gate can make one.
class GatedCores {
public:
    // Judges the cores in `options.cores`: those in `only`, or with none named, the whole release. All that
    // is wrong goes into `release`, and then nothing is returned.
    static std::optional<GatedCores> gate(const Plan& plan, const BuildOptions& options, const Strings& only,
                                          Release& release);

    [[nodiscard]] const std::vector<GatedCore>& all() const { return cores_; }
    [[nodiscard]] std::vector<const GatedCore*> of(const WheelSpec& wheel) const;

private:
    GatedCores() = default;
    std::vector<GatedCore> cores_;
};

// The plan's expectations, with each core's files known exactly.
Expectations expectations_of(const Plan& plan, const std::vector<const GatedCore*>& cores);

// Held while the cores are gated and used, so that no other run replaces one.
std::optional<FileLock> lock_cores(const fs::path& folder);

}  // namespace relctl
