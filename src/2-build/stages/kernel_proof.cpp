#include "stages/kernel_proof.hpp"

#include <fmt/format.h>

namespace relctl {

bool KernelProof::is_cheapest_unlocked(double seconds) const {
    return !is_concluded_ && (!candidate_ || seconds < candidate_->seconds);
}

bool KernelProof::is_cheapest(double seconds) const {
    const std::scoped_lock lock(mutex_);
    return is_cheapest_unlocked(seconds);
}

void KernelProof::choose(Candidate candidate, const fs::path& intermediates) {
    const std::scoped_lock lock(mutex_);
    if (!is_cheapest_unlocked(candidate.seconds)) return;
    remove_tree(folder_);
    for (const std::string& name : candidate.plan.stages.at(0).inputs)
        copy_contents(intermediates / name, folder_ / name);
    candidate_ = std::move(candidate);
}

std::optional<KernelProof::Candidate> KernelProof::pending() const {
    const std::scoped_lock lock(mutex_);
    return candidate_;
}

void KernelProof::conclude(const StageName& name, bool is_the_same) {
    const std::scoped_lock lock(mutex_);
    is_concluded_ = true;
    candidate_.reset();
    if (!is_the_same) differing_ = name;
}

void KernelProof::require(const std::string& core) const {
    const std::scoped_lock lock(mutex_);
    if (differing_) {
        throw Error(
            Exit::build,
            fmt::format("{}: {} reused another cell's PTX for {}, but a full compile gives different PTX",
                        core, differing_->file, differing_->stage),
            "set `share_kernels: never`, and please report this as a fault of relctl");
    }
    if (candidate_) {
        throw Error(
            Exit::build,
            fmt::format(
                "{}: {} reused another cell's PTX for {}, and the full compile that checks this failed", core,
                candidate_->name.file, candidate_->name.stage),
            "leave the CUDA toolkit in place until the build ends, or set `share_kernels: never`");
    }
}

}  // namespace relctl
