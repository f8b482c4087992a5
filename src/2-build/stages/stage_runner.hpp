#pragma once

#include "secrets/secrets.hpp"
#include "stages/executor.hpp"
#include "stages/key_locks.hpp"
#include "stages/store.hpp"

namespace relctl {

struct StageReport {
    bool was_reused = false;
    Cost cost;  // Of a stage that was reused, that of its preprocessor if it had to run.
    std::optional<Reason> not_stored;
};

struct StageServices {
    Store& store;
    KeyLocks& locks;
    Executor& executor;
    const JobFiles& files;
    const Secrets& secrets;
    std::string
        own_commands;  // A folder on PATH that has no compiler, and on the host a new name in each run.
    bool lists_accesses = false;
    std::function<StageName(const CallStage&)> name_of;
    std::function<double(const CallStage&)> expected_seconds;
    std::function<void(const CallStage&, const StageReport&)> on_done;
};

struct StagesResult {
    int status = 0;  // Only a lack of memory fails here. For any other failure, the call runs whole.
    std::string out;
    std::string err;
    Strings markers;
    std::vector<Access> accesses;
};

// Leaves the plan's outputs among the intermediate files. A reason means that the call must run whole.
OrReason<StagesResult> run_stages(const CallPlan& plan, const Call& call, const StageServices& services);

}  // namespace relctl
