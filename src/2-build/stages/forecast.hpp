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
    double expect(const std::string& core, const StageName& name);  // Returns its likely seconds.
    void settle(const std::string& core, const StageName& name);    // It ran, or came from the cache.
    void finish(const std::string& core);

    // Processor seconds. A stage that several cores expect counts once.
    [[nodiscard]] double seconds_left() const;

private:
    using Names = std::set<std::pair<std::string, std::string>>;

    [[nodiscard]] Cost cost_unlocked(const std::pair<std::string, std::string>& name) const;

    CacheEntry entry_;
    mutable std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, Cost> costs_;
    std::map<std::string, std::pair<Cost, std::size_t>>
        kinds_;  // The sum of seconds, the largest peak, and the count.
    std::map<std::string, Names> last_needed_, needed_, pending_;  // By core.
};

}  // namespace relctl
