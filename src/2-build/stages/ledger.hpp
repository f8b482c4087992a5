#pragma once

#include <set>

#include "stages/forecast.hpp"
#include "stages/store.hpp"

namespace relctl {

// One of a key's results.
struct ResultName {
    std::string key;
    std::string inputs;  // Their digest.

    static ResultName of(const std::string& key, const StageResult& result);
    auto operator<=>(const ResultName&) const = default;
};

// What it takes to compile some cores with an empty cache.
struct Workload {
    double processor_seconds = 0;
    std::uint64_t memory = 0;  // Of the largest stage.
    std::size_t cores = 0;     // Those that it is known of.
};

// The results that each core of a run has used, whether they were made or found. Any thread may use it.
class Ledger {
public:
    explicit Ledger(fs::path project) : project_(std::move(project)) {}

    void add(const std::string& core, const std::string& key, const StageResult& result);
    void add_whole_call(const std::string& core, const Cost& cost);
    [[nodiscard]] std::set<ResultName> results() const;

    // For a core that is built, so that later plans know what it takes.
    void remember(const std::string& core);

    // From earlier runs. What the cores shared counts once.
    static Workload workload_of(const fs::path& project, const Strings& cores);

private:
    // Processor seconds and peak memory. They also tell one run of a tool from another, under any key.
    using Runs = std::set<std::pair<double, std::uint64_t>>;

    fs::path project_;
    mutable std::mutex mutex_;
    std::set<ResultName> results_;
    std::map<std::string, Runs> runs_;
};

// A store as one core uses it.
class LedgerStore : public Store {
public:
    LedgerStore(Store& store, Ledger& ledger, std::string core)
        : store_(store), ledger_(ledger), core_(std::move(core)) {}

    std::optional<StageResult> find(const std::string& key,
                                    const std::function<bool(const StageResult&)>& accept) override;
    bool fetch(const std::string& hash, const fs::path& file) override { return store_.fetch(hash, file); }
    void save(const std::string& key, const StageResult& result,
              const std::map<std::string, fs::path>& files) override;

private:
    Store& store_;
    Ledger& ledger_;
    std::string core_;
};

}  // namespace relctl
