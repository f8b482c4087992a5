#pragma once

#include "base/files.hpp"
#include "base/quantity.hpp"

namespace relctl {

// The flags of a run that builds or assembles.
struct BuildOptions {
    fs::path cores;
    fs::path out;
    unsigned jobs = 1;
    bool use_cache = true;
    bool skips_trial = false;
    bool keeps_intermediates = false;  // PTX and cubins, for `tune`.
    Strings find_links;
    Strings cuda_homes;
    std::string flags;  // Those of this run that a hint must repeat, such as " --recipe ci.yaml".
    std::optional<Share> shard;
    Strings stages_to_load;
    fs::path stages_to_save;
    bool has_time_limit = false;
    Strings servers;
    bool compares_torches = false;  // Says whether a stored core binds against a newer torch.

    // A finished core does not say which stages it had, so to save those its build must run. But a run that
    // has little time must not spend it on the same cores again and again.
    [[nodiscard]] std::optional<std::string> why_cores_are_not_reused() const {
        if (!use_cache) return "--no-cache was given";
        if (!stages_to_save.empty() && !has_time_limit) return "its stages are to be saved";
        return std::nullopt;
    }
};

}  // namespace relctl
