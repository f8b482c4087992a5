#pragma once

#include <array>
#include <functional>

#include "base/files.hpp"
#include "base/json.hpp"

namespace relctl {

// The one owner of the cache folder.
//
// RELCTL_CACHE_DIR may name a folder that holds a user's own `work` or `results`, so no name proves
// that something is relctl's. Each entry therefore has a mark: an empty file of the same name in its
// section's `.relctl` folder. The mark is written before the entry and removed after it, and only a
// marked entry is ever deleted. Marks lie inside their section because CI saves sections one by one.

enum class Section : std::uint8_t {
    blobs,
    results,
    history,
    loads,
    deflated,
    work,
    builders,
    probes,
    python,
    tools
};

constexpr std::array section_names{"blobs", "results",  "history", "loads",  "deflated",
                                   "work",  "builders", "probes",  "python", "tools"};

// RELCTL_CACHE_DIR, or relctl's folder in the XDG cache.
fs::path cache_root();

// Why nothing can be stored in the cache, if that is so.
std::optional<std::string> cache_problem();

// Held by every run that reads the cache, so that nothing is pruned from under it.
FileLock use_cache();

// Waits until no other run uses the cache.
FileLock use_cache_alone();

// Nothing if another run uses the cache, or if this one never did.
std::optional<FileLock> use_cache_as_last_user();

// RELCTL_CACHE_SIZE. Throws if that is no size.
std::uint64_t cache_limit();

class CacheEntry {
public:
    CacheEntry(Section section, std::string name) : section_(section), name_(std::move(name)) {}

    static std::vector<CacheEntry> all_in(Section section);

    [[nodiscard]] Section section() const { return section_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] fs::path path() const;
    [[nodiscard]] bool is_marked() const;

    // Marks the entry as relctl's and returns its path. Every write starts here. Throws if something
    // of the user's is in the way.
    [[nodiscard]] fs::path claim() const;

    // Keeps other runs from making the same entry. `activity` is what the user is told of a wait.
    [[nodiscard]] FileLock lock(const std::string& activity) const;

    // Notes that the entry was just used, which is what pruning goes by.
    void touch() const;

    // Does nothing to an entry that is not marked.
    void remove() const;

private:
    [[nodiscard]] fs::path mark() const;

    Section section_;
    std::string name_;
};

// Where uv unpacks each wheel, once.
CacheEntry package_store();

// The files and folders that the cache consists of, for a cache that lies inside a project.
std::vector<fs::path> cache_paths();

// A value that is stored after its own hash. One that is damaged, absent or was pruned just now reads as
// null.
void save_checked(const fs::path& path, const Json& value);
Json load_checked(const fs::path& path);

// An entry that is a folder. It is made once, under a lock, and appears whole. `make` fills the
// folder that it is given. One that fails `is_intact` is made again.
fs::path cached_folder(const CacheEntry& entry, const std::function<void(const fs::path&)>& make,
                       const std::function<bool(const fs::path&)>& is_intact = {});

}  // namespace relctl
