#pragma once

#include <mutex>

#include "compilers/compiler.hpp"
#include "stages/forecast.hpp"

namespace relctl {

// The check of a core whose PTX was found by its device code: when its build has ended, the cheapest such
// stage is compiled in full, and must give the same PTX. Any thread may use it.
class KernelProof {
public:
    struct Candidate {
        CallPlan plan;  // Of that one stage.
        Call call;
        StageName name;
        std::string ptx_hash;
        double seconds = 0;
    };

    // `folder` is where it keeps the candidate's inputs, since the build may delete its sources.
    explicit KernelProof(fs::path folder) : folder_(std::move(folder)) {}

    // These two are for each stage that is shared.
    [[nodiscard]] bool is_cheapest(double seconds) const;
    void choose(Candidate candidate, const fs::path& intermediates);

    // Nothing if no proof is needed any more.
    [[nodiscard]] std::optional<Candidate> pending() const;
    [[nodiscard]] const fs::path& folder() const { return folder_; }

    void conclude(const StageName& name, bool is_the_same);

    // Throws if the PTX differed, or if the proof is still to be made.
    void require(const std::string& core) const;

private:
    [[nodiscard]] bool is_cheapest_unlocked(double seconds) const;

    const fs::path folder_;
    mutable std::mutex mutex_;
    std::optional<Candidate> candidate_;
    bool is_concluded_ = false;
    std::optional<StageName> differing_;
};

}  // namespace relctl
