#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/json.hpp"
#include "cache/cache.hpp"

namespace relctl {

// Before a stage's name, for its compile without the optimiser and for the one that checks what was shared.
constexpr const char* key_prefix = "key of ";
constexpr const char* proof_prefix = "proof of ";

// A stage of a file: "csrc/scan.cu" and "sm_90".
struct StageName {
    std::string file;
    std::string stage;

    [[nodiscard]] std::string text() const { return file + " " + stage; }
    auto operator<=>(const StageName&) const = default;
};

struct Cost {
    double seconds = 0;
    std::uint64_t memory = 0;
    double processor_seconds = 0;
    double remote_seconds = 0;  // Those of the processor seconds that a server's worker spent.

    void add(const Cost& next) {
        *this = {seconds + next.seconds, std::max(memory, next.memory),
                 processor_seconds + next.processor_seconds, remote_seconds + next.remote_seconds};
    }
};

// What a project's stages took when they last ran, and so what is left of this run. Any thread may use it.
class Forecast {
public:
    explicit Forecast(const fs::path& project);

    // For a stage that never ran, what others of its kind took.
    [[nodiscard]] Cost cost_of(const StageName& name) const;
    void record(const StageName& name, Cost cost);

    // A core is to be built. It is likely to need what it needed last time, or else what the others need.
    void expect(const std::string& core);
    void expect_files(const std::string& core, std::size_t count);  // As its build system says.
    double expect(const std::string& core, const StageName& name);  // Returns its likely seconds.
    void mark_done(const std::string& core, const StageName& name, bool was_reused);
    void finish(const std::string& core);

    // `running` has the text of each running stage's name, and its seconds so far. Nothing while too little
    // has been timed: a guess would be wrong many times over.
    [[nodiscard]] std::optional<double> seconds_left(
        const std::vector<std::pair<std::string, double>>& running, unsigned jobs) const;

    // Until one of the project's builds has ended, a build may have files that it has not yet named.
    [[nodiscard]] bool knows_all_files() const;

private:
    struct Core {
        std::set<StageName> needed, done;
        std::size_t files = 0;
    };

    // Of the times that a core needed a stage which another had finished, how often it ran.
    struct Repeats {
        double all = 0;
        double ran = 0;
    };

    [[nodiscard]] Cost cost_unlocked(const StageName& name) const;
    [[nodiscard]] std::optional<double> mean_seconds(const std::string& file, const std::string& kind) const;
    [[nodiscard]] std::size_t files_timed(const std::string& kind) const;
    [[nodiscard]] bool can_estimate(const StageName& name, bool knows_kernels) const;
    [[nodiscard]] double share_that_runs_again(const StageName& name) const;
    [[nodiscard]] bool is_new_to_waiting_cores(const StageName& name) const;
    [[nodiscard]] std::map<StageName, std::size_t> waiting_cores() const;

    CacheEntry entry_;
    mutable std::mutex mutex_;
    std::map<StageName, Cost> costs_;
    std::map<std::string, std::pair<Cost, std::size_t>> kinds_;  // All seconds, the largest peak, the count.
    std::map<std::string, std::set<StageName>> last_needed_;     // By core.
    std::map<std::string, Core> cores_;                          // Those that are not finished.
    std::set<StageName> seen_, done_;                            // In any core of this run.
    std::map<std::string, Repeats> repeats_;                     // By kind.
};

}  // namespace relctl
