#pragma once

#include <thread>

#include "compilers/reason.hpp"
#include "stages/caller.hpp"
#include "stages/differences.hpp"
#include "stages/forecast.hpp"
#include "stages/key_locks.hpp"
#include "stages/scheduler.hpp"
#include "stages/store.hpp"

namespace relctl {

// A stage or a whole call that ran.
struct StageTiming {
    std::string core;
    StageName name;
    Cost cost;
    std::optional<Reason> not_cached;
    std::optional<Difference> not_shared;
};

struct TimeAccount {
    std::vector<StageTiming> ran;
    std::size_t reused = 0;  // Stages that came from the cache, or from another core.
    std::size_t shared_by_device_code = 0;
    double saved_seconds = 0;  // What those took when they ran.
};

// What all the cores of a run share: the queue, the store and the line of progress.
class Pool {
public:
    Pool(const fs::path& project, unsigned jobs, std::unique_ptr<Store> results, bool uses_cache);

    void note_ran(StageTiming timing);
    void note_reused(double saved_seconds, bool by_device_code);
    [[nodiscard]] TimeAccount account() const;

    Forecast forecast;
    StageHistory history;
    Scheduler scheduler;
    const std::unique_ptr<Store> store;
    KeyLocks key_locks;
    FileHashCache hashes;

private:
    void show_progress(const std::stop_token& stop) const;

    Stopwatch watch_;
    mutable std::mutex mutex_;
    TimeAccount account_;
    std::jthread progress_;
};

}  // namespace relctl
