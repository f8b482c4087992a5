#pragma once

#include "base/files.hpp"

namespace relctl {

struct CacheSection {
    std::string name;
    std::size_t entries = 0;
    std::uint64_t bytes = 0;
};

std::vector<CacheSection> cache_usage();

struct PruneOptions {
    bool toolchains_too = false;
    std::optional<int> unused_days;
    std::optional<std::uint64_t> max_size;  // Of results. The least recently used go first.
};

// Waits for builds that are using the cache, and returns the bytes freed.
std::uint64_t prune_cache(const PruneOptions& options);

// For the end of a run: brings the cache within its limit, least recently used first. It keeps what was used
// since `start`, and leaves the job to a later run if another is using the cache.
void trim_cache(std::time_t start);

}  // namespace relctl
