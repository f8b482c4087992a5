#pragma once

#include "stages/executor.hpp"
#include "stages/pool.hpp"

namespace relctl {

// Runs a call's tools in the job that made the call, each when the pool's queue lets it.
class JobExecutor : public Executor {
public:
    struct Place {
        std::string core;
        std::optional<std::uint64_t> memory;  // The recipe's figure.
        fs::path folder;                      // The call's own, for scripts, logs and intermediate files.
        std::string folder_in_job;
        std::string tracer;
        std::string preamble;  // Lines that each script starts with.
        std::function<ScriptResult(const std::string& script_in_job)> shell;
    };

    JobExecutor(Pool& pool, Place place);

    ToolResult run(const ToolRequest& request) override;

    // With the job's own variables and streams. Without a name it does not wait in the queue.
    ToolResult run_script(const std::string& script, const std::optional<StageName>& name = {},
                          double chain_seconds = 0);

    [[nodiscard]] Demand demand_of(const StageName& name, double chain_seconds) const;

    [[nodiscard]] fs::path intermediates() const { return place_.folder / "files"; }
    [[nodiscard]] std::string intermediates_in_job() const { return place_.folder_in_job + "/files"; }

private:
    Pool& pool_;
    Place place_;
    std::atomic<std::size_t> scripts_ = 0;
};

}  // namespace relctl
