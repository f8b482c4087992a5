#pragma once

#include <set>

#include "cache/cache.hpp"
#include "lock/lock.hpp"
#include "sources/facts.hpp"

namespace relctl {

struct BuildResult {
    SourceFacts inputs;      // Known only once it has run, so they are no part of its key.
    std::int64_t time = -1;  // SOURCE_DATE_EPOCH, if a source compiles the date in.
    FileHashes outputs;      // Relative to the scratch folder.
    std::set<std::string> executables;
    Json seconds = Json::object();      // What each part took.
    Json packages = lock_document({});  // All the sets that it had in the end.
    Strings linked;
};

// The finished outputs of a core or a backend, so that a build in which nothing changed need not start. A key
// is an object of labelled fields, so that a miss can be explained.
class ResultCache {
public:
    // Says how the sources now differ from those of a result.
    using FindChanges = std::function<SourceChanges(const SourceFacts&)>;

    // `owner` names the project's core, to remember what it last built.
    ResultCache(FindChanges find_changes, const std::string& owner, std::optional<std::string> why_not_read);

    // On a hit the outputs are written under `scratch`. Otherwise `reason` says what changed.
    std::optional<BuildResult> restore(const Json& key, const fs::path& scratch, std::string& reason) const;

    // The result replaces any other that these sources would get.
    void store(const Json& key, const BuildResult& result, const fs::path& scratch) const;

private:
    [[nodiscard]] std::optional<std::string> what_changed(const BuildResult& result) const;
    [[nodiscard]] std::string explain_miss(const Json& key) const;
    void remember(const Json& key, const BuildResult& result) const;

    FindChanges find_changes_;
    CacheEntry history_;
    std::optional<std::string> why_not_read_;
};

}  // namespace relctl
