#pragma once

#include <thread>

#include "stages/caller.hpp"
#include "stages/forecast.hpp"
#include "stages/scheduler.hpp"
#include "stages/stage_cache.hpp"

namespace relctl {

// A script that is to run in a caller's job when its turn has come.
struct Errand {
    std::string core;
    StageName name;
    std::string script_in_job;
    fs::path errors;  // Where it leaves what it printed, to see whether a compiler was killed.
    double chain_seconds = 0;
    std::optional<std::uint64_t> memory;  // The recipe's figure.
};

struct ErrandEnd {
    int status = 0;
    bool was_killed = false;
    Cost cost;
};

// A step or a stage that ran.
struct Spent {
    std::string core;
    StageName name;
    Cost cost;
};

struct TimeAccount {
    std::vector<Spent> ran;
    std::size_t reused = 0;  // Stages that came from the cache, or from another core.
};

// What all the cores of a run share: the queue, the cache of stages and the line of progress.
class Pool {
public:
    Pool(const fs::path& project, unsigned jobs, bool may_read_cache);

    // One that is killed for memory is tried again, alone.
    ErrandEnd run(Caller& caller, const Errand& errand);

    void note_ran(Spent spent);
    void note_reused();
    [[nodiscard]] TimeAccount account() const;

    Forecast forecast;
    StageCache cache;
    FileHashMemo hashes;

private:
    void show_progress(const std::stop_token& stop) const;

    Scheduler scheduler_;
    Stopwatch watch_;
    mutable std::mutex mutex_;
    TimeAccount account_;
    std::jthread progress_;
};

}  // namespace relctl
