#pragma once

#include "build/core_record.hpp"
#include "build/workshop.hpp"
#include "policy/judge.hpp"
#include "recipe/plan.hpp"

namespace relctl {

struct GatedCore {
    const CorePlan* plan = nullptr;
    fs::path folder;
    CoreRecord record;
    std::vector<MemberFacts> members;  // Named by their place in the wheel, the sidecar too.
    Roles roles;
};

// What a release command has to tell, whether or not it succeeded.
struct Release {
    Exit exit = Exit::ok;
    std::vector<Finding> findings;  // Those that belong to no artifact.
    std::vector<Verdict> verdicts;
    std::vector<fs::path> files;
    fs::path manifest;
};

// Proof that the cores are complete, unaltered and sound. Only the gate can make one.
class GatedCores {
public:
    // Judges the cores in `options.cores`: those in `only`, or with none named, the whole release. All that
    // is wrong goes into `release`, and then nothing is returned.
    static std::optional<GatedCores> gate(const Plan& plan, const BuildOptions& options, const Strings& only,
                                          Release& release);

    [[nodiscard]] const std::vector<GatedCore>& all() const { return cores_; }
    [[nodiscard]] std::vector<const GatedCore*> of(const WheelPlan& wheel) const;

private:
    GatedCores() = default;
    std::vector<GatedCore> cores_;
};

// The plan's expectations, with each core's files known exactly.
Expectations expectations_of(const Plan& plan, const std::vector<const GatedCore*>& cores);

}  // namespace relctl
