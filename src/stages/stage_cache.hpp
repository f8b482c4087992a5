#pragma once

#include <condition_variable>
#include <set>

#include "stages/stage_inputs.hpp"

namespace relctl {

struct StageResult {
    StageInputs inputs;
    FileHashes outputs;  // By their place among the intermediates that the script names.
    std::string digest;  // Of the preprocessed text, which is not stored.
    std::string printed;
    std::string warned;
};

// The results of stages, shared by all cores and projects. Any thread may use it.
class StageCache {
public:
    // With `may_read` false it gives back only what this run has stored.
    explicit StageCache(bool may_read) : may_read_(may_read) {}

    // Keeps other threads from the key, so that two cores that need one stage run it once.
    class Claim {
    public:
        Claim(StageCache& cache, std::string key);
        Claim(const Claim&) = delete;
        Claim& operator=(const Claim&) = delete;
        ~Claim();

        // Writes the outputs, as `names`, among the intermediates.
        [[nodiscard]] std::optional<StageResult> restore(const JobFiles& files, const Strings& names,
                                                         const std::string& time) const;
        void store(const StageResult& result, const JobFiles& files, const Strings& names) const;

    private:
        StageCache& cache_;
        std::string key_;
    };

private:
    bool may_read_;
    std::mutex mutex_;
    std::condition_variable released_;
    std::set<std::string> claimed_;
    std::set<fs::path> stored_;
};

}  // namespace relctl
