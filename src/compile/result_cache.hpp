#pragma once

#include <set>

#include "cache/cache.hpp"
#include "sources/facts.hpp"

namespace relctl {

struct StepResult {
    SourceFacts inputs;      // Known only once the step has run, so they are no part of its key.
    std::int64_t time = -1;  // SOURCE_DATE_EPOCH, if a source compiles the date in.
    FileHashes outputs;      // Relative to the scratch folder.
    std::set<std::string> executables;
    Json seconds = Json::object();  // What each part took.
};

// Results by content. A key is an object of labelled fields, so that a miss can be explained.
// Entries appear by rename and are verified when read, so runs can share the cache at any time.
class ResultCache {
public:
    // Says how the sources now differ from those of a result.
    using FindChanges = std::function<Strings(const SourceFacts&)>;

    // `owner` names the project's core, to remember what it last built.
    ResultCache(FindChanges find_changes, const std::string& owner, bool may_read);

    // On a hit the outputs are written under `scratch`. Otherwise `reason` says what changed.
    std::optional<StepResult> restore(const std::string& step, const Json& key, const fs::path& scratch,
                                      std::string& reason) const;

    // The result replaces any other that these sources would get.
    void store(const std::string& step, const Json& key, const StepResult& result,
               const fs::path& scratch) const;

    // How long the step took when it last ran, or 0.
    [[nodiscard]] double last_seconds(const std::string& step) const;

private:
    [[nodiscard]] CacheEntry history_of(const std::string& step) const;
    [[nodiscard]] std::optional<std::string> what_changed(const StepResult& result) const;
    [[nodiscard]] std::string explain_miss(const std::string& step, const Json& key) const;
    void remember(const std::string& step, const Json& key, const StepResult& result) const;

    FindChanges find_changes_;
    std::string owner_;
    bool may_read_;
};

}  // namespace relctl
