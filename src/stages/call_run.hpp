#pragma once

#include "secrets/secrets.hpp"
#include "stages/call_plan.hpp"
#include "stages/pool.hpp"

namespace relctl {

// What a core's calls have in common.
struct CallSettings {
    std::string core;
    fs::path scratch;
    std::string scratch_in_job;
    Strings source_folders;  // In the job. Files are named from the first that holds them.
    Secrets secrets;
    std::optional<std::uint64_t> memory;
    std::optional<std::string> launcher;  // Compiles in place of relctl's stages.
    bool keeps_files = false;             // Then each call's folder stays, with its PTX and cubins.
    std::function<void(const std::string& file, const CallPlan& plan)> on_plan;
    std::function<StageName(const std::string& step)> step_name;
};

// One call of a compiler, with a folder of its own in the scratch folder.
class CallRun {
public:
    CallRun(Caller& caller, Pool& pool, const CallSettings& settings, std::size_t number);
    CallRun(const CallRun&) = delete;
    CallRun& operator=(const CallRun&) = delete;
    ~CallRun();

    // What nvcc prints with --dryrun, if that succeeds.
    std::optional<std::string> ask_nvcc();

    // These return the call's exit status. Nothing means that a stage failed, and that the call should run
    // whole.
    std::optional<int> run_stages(const CallPlan& plan);
    int run_whole(const Strings& words, const StageName& name);

    // Relative to the sources, if it lies there.
    [[nodiscard]] std::string shown(const std::string& path) const;
    [[nodiscard]] const fs::path& intermediates() const { return files_.intermediates; }
    [[nodiscard]] std::string intermediates_in_job() const { return folder_in_job_ + "/files"; }

private:
    struct Part;

    std::string write_script(const std::string& name,
                             const std::string& script) const;  // NOLINT(modernize-use-nodiscard)
    bool run_stage(const CallPlan& plan, std::size_t index, double chain_seconds);
    [[nodiscard]] std::string key_of(const Part& part, const std::string& script) const;
    std::optional<StageResult> execute(const Part& part, const StageCache::Claim* claim);
    [[nodiscard]] std::optional<StageInputs> traced_inputs(const Part& part) const;
    bool holds_secret(const fs::path& file);

    Caller& caller_;
    Pool& pool_;
    const CallSettings& settings_;
    fs::path folder_;
    std::string folder_in_job_;
    JobFiles files_;
    Environment variables_;
    std::string time_;
    std::mutex mutex_;
    std::map<std::size_t, std::pair<std::string, std::string>>
        logs_;  // What each stage printed, on each stream.
    std::optional<ErrandEnd> failure_;
    std::atomic<bool> holds_secret_ = false;
};

}  // namespace relctl
