#pragma once

#include "compilers/ptx_text.hpp"
#include "secrets/secrets.hpp"
#include "stages/differences.hpp"
#include "stages/executor.hpp"
#include "stages/kernel_proof.hpp"
#include "stages/key_locks.hpp"
#include "stages/store.hpp"

namespace relctl {

struct StageReport {
    bool was_reused = false;
    bool has_shared_kernels = false;    // It was found by its device code.
    bool was_cached_by_server = false;  // It was sent to run, and the server had the result.
    double saved_seconds = 0;
    Cost cost;      // Of a stage that was reused, that of its preprocessor if it had to run.
    Cost key_cost;  // Of compiling it unoptimised.
    std::optional<Reason> not_stored;
    std::optional<StageTraits> traits;  // If it ran, and reads sources.
};

// What is done with a core's PTX.
struct KernelSettings {
    bool drops_line_info = false;
    std::optional<HeaderPositions> positions;  // Nothing leaves the PTX as cicc wrote it.
    Strings dependency_headers;                // Globs.
    std::string sharing_toolkit;               // The release whose PTX may be found by its device code.
    std::shared_ptr<KernelProof> proof;
};

struct StageServices {
    Store& store;
    KeyLocks& locks;
    Executor& executor;
    const JobFiles& files;
    const Secrets& secrets;
    KernelSettings kernels;
    // A folder on PATH that has no compiler, and on the host a new name in each run.
    std::string own_commands;
    bool lists_accesses = false;
    PathTest is_source;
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

}  // namespace relctl
