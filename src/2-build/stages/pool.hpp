#pragma once

#include <thread>

#include "compilers/reason.hpp"
#include "stages/caller.hpp"
#include "stages/differences.hpp"
#include "stages/forecast.hpp"
#include "stages/key_locks.hpp"
#include "stages/ledger.hpp"
#include "stages/shard.hpp"
#include "stages/workers.hpp"

namespace relctl {

// A stage or a whole call that ran.
struct StageTiming {
    std::string core;
    StageName name;
    Cost cost;
    std::optional<Reason> not_cached;
    std::optional<Difference> not_shared;
};

// Something that went wrong with a server, and so cost time.
struct ServerFault {
    std::string server;
    std::string what;
    std::size_t count = 0;
};

struct TimeAccount {
    std::vector<StageTiming> ran;
    std::size_t reused = 0;  // Stages that came from the cache, or from another core.
    std::size_t shared_by_device_code = 0;
    double saved_seconds = 0;  // What those took when they ran.
    std::vector<ServerFault> server_faults;
};

// What all the cores of a run share: the queue, the store and the line of progress.
class Pool {
public:
    Pool(const fs::path& project, unsigned jobs, Store& results, bool uses_cache,
         Workers* other_machines = nullptr, Shard* own_shard = nullptr);

    // How many tools can run at once, here and on other machines.
    [[nodiscard]] unsigned width() const;

    void note_ran(StageTiming timing);
    void note_reused(double saved_seconds, bool by_device_code);
    [[nodiscard]] TimeAccount account() const;

    Forecast forecast;
    StageHistory history;
    Scheduler scheduler;
    Store& store;
    Workers* const workers;  // These two may be null.
    Shard* const shard;
    Ledger ledger;
    KeyLocks key_locks;
    FileHashCache hashes;

private:
    [[nodiscard]] std::vector<const Scheduler*> queues() const;
    void show_progress(const std::stop_token& stop) const;

    Stopwatch watch_;
    mutable std::mutex mutex_;
    TimeAccount account_;
    std::jthread progress_;
};

}  // namespace relctl
