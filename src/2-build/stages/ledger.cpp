#include "stages/ledger.hpp"

#include "base/hash.hpp"

namespace relctl {
namespace {

// An entry for each core, so that the histories of several CI jobs can be poured into one folder.
CacheEntry workload_entry(const fs::path& project, const std::string& core) {
    return {Section::history, sha256("workload " + project.string() + "\n" + core)};
}

}  // namespace

ResultName ResultName::of(const std::string& key, const StageResult& result) {
    return {key, digest_of(result.inputs)};
}

void Ledger::add(const std::string& core, const std::string& key, const StageResult& result) {
    ResultName name = ResultName::of(key, result);
    const std::scoped_lock lock(mutex_);
    results_.insert(std::move(name));
    runs_[core].emplace(result.processor_seconds, result.memory);
}

void Ledger::add_whole_call(const std::string& core, const Cost& cost) {
    const std::scoped_lock lock(mutex_);
    runs_[core].emplace(cost.processor_seconds, cost.memory);
}

std::set<ResultName> Ledger::results() const {
    const std::scoped_lock lock(mutex_);
    return results_;
}

void Ledger::remember(const std::string& core) {
    const std::scoped_lock lock(mutex_);
    if (const auto runs = runs_.extract(core))
        save_checked(workload_entry(project_, core).claim(), runs.mapped());
}

Workload Ledger::workload_of(const fs::path& project, const Strings& cores) try {
    Workload workload;
    Runs runs;
    for (const std::string& core : cores) {
        const Json stored = load_checked(workload_entry(project, core).path());
        if (stored.is_null()) continue;
        runs.merge(stored.get<Runs>());
        ++workload.cores;
    }
    for (const auto& [seconds, memory] : runs) {
        workload.processor_seconds += seconds;
        workload.memory = std::max(workload.memory, memory);
    }
    return workload;
} catch (const Error&) {
    return {};  // A plan needs no cache.
}

std::optional<StageResult> LedgerStore::find(const std::string& key,
                                             const std::function<bool(const StageResult&)>& accept) {
    std::optional<StageResult> result = store_.find(key, accept);
    if (result) ledger_.add(core_, key, *result);
    return result;
}

void LedgerStore::save(const std::string& key, const StageResult& result,
                       const std::map<std::string, fs::path>& files) {
    store_.save(key, result, files);
    ledger_.add(core_, key, result);
}

}  // namespace relctl
