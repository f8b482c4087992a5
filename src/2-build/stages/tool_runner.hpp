#pragma once

#include "stages/stage_services.hpp"

namespace relctl {

// One of the commands that a stage runs.
struct Tool {
    const CallStage& stage;
    ToolCommand command;
    StageName name;
    double chain_seconds = 0;
    StageReport& report;
    Cost& cost;
    Strings inputs;                            // The intermediate files that it reads.
    std::string digested;                      // An output that is not stored.
    std::function<void(StageResult&)> finish;  // Runs before the result is stored.
    bool may_fail = false;                     // Then the call goes on without it.
};

// Finds, runs and stores the tools of one call. Any thread may use it.
class ToolRunner {
public:
    ToolRunner(const Call& call, Environment variables, const StageServices& services);

    // `preprocessed` stands for the stage's preprocessed text.
    [[nodiscard]] std::string key_of(const Tool& tool, const std::string& preprocessed) const;

    // Whether nothing has changed that the stored result depends on.
    [[nodiscard]] bool is_current(const Tool& tool, const StageResult& stored) const;

    // These give nothing if the tool failed, or if the call is to run whole.
    std::optional<StageResult> find_or_run(const Tool& tool, const std::string& key,
                                           const std::function<std::optional<StageResult>()>& run_it);
    std::optional<StageResult> execute(const Tool& tool, const std::string& key);  // With no key, unstored.

    // Stores nothing if the call holds a secret.
    void save(const Tool& tool, const std::string& key, const StageResult& result) const;

    void keep_messages(const Tool& tool, const StageResult& result);
    OrReason<StagesResult> end();

private:
    [[nodiscard]] ToolContext context_of(const Tool& tool) const;
    void keep_accesses(const std::vector<Access>& accesses);
    std::optional<Reason> complete(const Tool& tool, const std::vector<Access>& accesses,
                                   StageResult& result);

    const Call& call_;
    const StageServices& services_;
    const JobFiles& files_;
    const Environment variables_;
    std::atomic<bool> holds_secret_;
    std::mutex mutex_;
    std::map<std::size_t, StagesResult> messages_;  // In their order.
    std::optional<Reason> refusal_;
    StagesResult end_;
};

}  // namespace relctl
