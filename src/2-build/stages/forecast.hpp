#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/json.hpp"
#include "cache/cache.hpp"

namespace relctl {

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
};

// What a project's stages took when they last ran, and so what is left of this run. Any thread may use it.
class Forecast {
public:
    explicit Forecast(const fs::path& project);

    // For a stage that never ran, what others of its kind took.
    [[nodiscard]] Cost cost_of(const StageName& name) const;
    void record(const StageName& name, Cost cost);

    // A core starts, and is likely to need what it needed last time.
    void expect(const std::string& core);
    double expect(const std::string& core, const StageName& name);   // Returns its likely seconds.
    void mark_done(const std::string& core, const StageName& name);  // It ran, or came from the cache.
    void finish(const std::string& core);

    // Processor seconds. A stage that several cores expect counts once.
    [[nodiscard]] double seconds_left() const;

private:
    [[nodiscard]] Cost cost_unlocked(const StageName& name) const;

    CacheEntry entry_;
    mutable std::mutex mutex_;
    std::map<StageName, Cost> costs_;
    std::map<std::string, std::pair<Cost, std::size_t>> kinds_;  // All seconds, the largest peak, the count.
    std::map<std::string, std::set<StageName>> last_needed_, needed_, pending_;  // By core.
};

}  // namespace relctl
