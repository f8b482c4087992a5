#include "build/cache_usage.hpp"

#include <ctime>

#include "base/cache_folder.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"

namespace relctl {
namespace {

struct Kind {
    std::string name;
    Strings folders;
    bool is_toolchain = false;
};

// Only these folders are relctl's. RELCTL_CACHE_DIR may hold other things.
std::vector<Kind> kinds() {
    return {{"compiled results", {"blobs", "results", "history", "loads"}},
            {"compressed members", {"deflated"}},
            {"failed builds", {"work"}},
            {"builders", {"builders", "probes"}, true},
            {"Python packages", {"python"}, true},
            {"helper programs", {"tools"}, true}};
}

struct Entry {
    fs::path path;
    std::time_t used = 0;
    std::uint64_t bytes = 0;
};

std::vector<Entry> entries_of(const Kind& kind) {
    std::vector<Entry> entries;
    for (const std::string& name : kind.folders) {
        const fs::path folder = cache_root() / name;
        for (const std::string& entry : fs::is_directory(folder) ? names_in(folder) : Strings()) {
            boost::system::error_code gone;
            if (!entry.ends_with("lock")) {
                entries.push_back({.path = folder / entry,
                                   .used = fs::last_write_time(folder / entry, gone),
                                   .bytes = tree_size(folder / entry)});
            }
        }
    }
    return entries;
}

}  // namespace

std::vector<CacheSection> cache_usage() {
    return map_each(kinds(), [](const Kind& kind) {
        CacheSection section{.name = kind.name};
        for (const Entry& entry : entries_of(kind)) {
            ++section.entries;
            section.bytes += entry.bytes;
        }
        return section;
    });
}

std::uint64_t prune_cache(const PruneOptions& options) {
    if (!fs::is_directory(cache_root())) return 0;
    if (!FileLock::try_exclusive(cache_root() / "in-use.lock")) {
        say("waiting for the builds that are using the cache");
    }
    const FileLock lock(cache_root() / "in-use.lock", FileLock::Kind::exclusive);
    std::vector<Entry> entries;
    for (const Kind& kind : kinds()) {
        if (options.toolchains_too || !kind.is_toolchain) append(entries, entries_of(kind));
    }
    std::ranges::sort(entries, std::greater(), &Entry::used);
    std::uint64_t seen = 0;
    std::uint64_t freed = 0;
    for (const Entry& entry : entries) {
        seen += entry.bytes;
        const bool is_old = options.unused_days &&
                            std::time(nullptr) - entry.used >= std::time_t{*options.unused_days} * 24 * 3600;
        const bool has_limit = options.unused_days || options.max_size;
        if (has_limit && !is_old && seen <= options.max_size.value_or(UINT64_MAX)) continue;
        remove_tree(entry.path);
        freed += entry.bytes;
    }
    return freed;
}

FileLock use_cache() { return {cache_root() / "in-use.lock", FileLock::Kind::shared}; }

}  // namespace relctl
