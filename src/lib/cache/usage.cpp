#include "cache/usage.hpp"

#include <ctime>
#include <fmt/format.h>
#include <ranges>
#include <set>
#include <sys/stat.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "cache/work_folder.hpp"

namespace relctl {
namespace {

struct Kind {
    std::string name;
    std::vector<Section> sections;
    bool is_toolchain = false;
};

std::vector<Kind> kinds() {
    return {{"compiled results", {Section::blobs, Section::results, Section::history, Section::loads}},
            {"compressed members", {Section::deflated}},
            {"failed builds", {Section::work}},
            {"builders", {Section::builders, Section::probes}, true},
            {"Python packages", {Section::python}, true},
            {"helper programs", {Section::tools}, true}};
}

// Counts as `du` does: by blocks, and each file once. Builders share most of their files by hard links.
class DiskUsage {
public:
    std::uint64_t add(const fs::path& path) {
        struct stat status{};
        if (lstat(path.c_str(), &status) != 0) return 0;
        const bool is_folder = S_ISDIR(status.st_mode);
        if (!is_folder && status.st_nlink > 1 && !seen_.emplace(status.st_dev, status.st_ino).second)
            return 0;
        auto bytes = static_cast<std::uint64_t>(status.st_blocks) * 512;
        if (!is_folder) return bytes;
        boost::system::error_code error;
        for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
            bytes += add(entry->path());
        }
        return bytes;
    }

private:
    std::set<std::pair<dev_t, ino_t>> seen_;
};

std::vector<CacheEntry> entries_of(const Kind& kind) {
    std::vector<CacheEntry> entries;
    for (const Section section : kind.sections) append(entries, CacheEntry::all_in(section));
    std::erase_if(entries, [](const CacheEntry& entry) {
        return entry.section() == Section::work && WorkFolder::is_in_use(entry);
    });
    return entries;
}

std::uint64_t size_of_results() {
    DiskUsage usage;
    return usage.add(cache_root() / "blobs") + usage.add(cache_root() / "deflated");
}

struct Item {
    CacheEntry entry;
    std::time_t used = 0;
    fs::path metadata;  // Set for one wheel in the store of packages.

    [[nodiscard]] fs::path path() const {
        return metadata.empty() ? entry.path() : metadata.parent_path().parent_path();
    }
};

std::time_t time_of(const fs::path& path, std::timespec stat::* time = &stat::st_mtim) {
    struct stat status{};
    return lstat(path.c_str(), &status) == 0 ? (status.*time).tv_sec : 0;
}

// The most recently used first. An installation hard-links a wheel's files, which sets their change time.
std::vector<Item> items_of(const std::vector<CacheEntry>& entries, bool splits_store) {
    std::vector<Item> items;
    for (const CacheEntry& entry : entries) {
        if (!splits_store || entry.path() != package_store().path()) {
            items.emplace_back(entry, time_of(entry.path()));
            continue;
        }
        for (const std::string& file : expand_glob(entry.path(), "archive-v*/*/*.dist-info/METADATA"))
            items.emplace_back(entry, time_of(entry.path() / file, &stat::st_ctim), entry.path() / file);
    }
    std::ranges::stable_sort(items, std::greater(),
                             [](const Item& item) { return std::pair(item.used, item.metadata.empty()); });
    return items;
}

// Removes each item for which `is_excess` holds, given the size of it and all before it. Returns the bytes
// freed.
std::uint64_t remove_excess(const std::vector<Item>& items,
                            const std::function<bool(const Item&, std::uint64_t)>& is_excess) {
    DiskUsage usage;
    const std::vector<std::uint64_t> sizes =
        map_each(items, [&](const Item& item) { return usage.add(item.path()); });
    // uv fetches a wheel of an index again if its files are gone, but trusts its note of a local one.
    std::multimap<fs::path, fs::path> notes;
    for (const std::string& name : expand_glob(package_store().path(), "wheels-v*/*/*/*/*.rev")) {
        const fs::path note = package_store().path() / name;
        notes.emplace(fs::weakly_canonical(fs::path(note).replace_extension()).filename(), note);
    }
    std::uint64_t seen = 0;
    std::uint64_t freed = 0;
    for (const auto& [item, bytes] : std::views::zip(items, sizes)) {
        seen += bytes;
        // Removing a wheel that a kept folder links to would free nothing.
        if (!is_excess(item, seen) || (!item.metadata.empty() && fs::hard_link_count(item.metadata) > 1))
            continue;
        while (const auto note = notes.extract(item.path().filename())) remove_tree(note.mapped());
        item.metadata.empty() ? item.entry.remove() : remove_tree(item.path());
        freed += bytes;
    }
    return freed;
}

}  // namespace

std::vector<CacheSection> cache_usage() {
    DiskUsage usage;
    return map_each(kinds(), [&](const Kind& kind) {
        CacheSection section{.name = kind.name};
        for (const CacheEntry& entry : entries_of(kind)) {
            ++section.entries;
            section.bytes += usage.add(entry.path());
        }
        return section;
    });
}

std::uint64_t prune_cache(const PruneOptions& options) {
    if (!fs::is_directory(cache_root())) return 0;
    const FileLock lock = use_cache_alone();
    std::vector<CacheEntry> entries;
    for (const Kind& kind : kinds()) {
        if (!kind.is_toolchain || options.toolchains_too) append(entries, entries_of(kind));
    }
    const bool has_limit = options.unused_days || options.max_size;
    return remove_excess(items_of(entries, has_limit), [&](const Item& item, std::uint64_t size) {
        return !has_limit || size > options.max_size.value_or(UINT64_MAX) ||
               (options.unused_days &&
                std::time(nullptr) - item.used >= std::time_t{*options.unused_days} * 24 * 3600);
    });
}

void trim_cache(std::time_t start) {
    const std::optional<FileLock> lock = use_cache_as_last_user();
    if (!lock || cache_limit() == UINT64_MAX) return;
    // Measuring toolchains takes seconds, so it waits ten minutes, unless one is new or results fill the
    // rest.
    const std::uint64_t limit = cache_limit();
    const CacheEntry measured(Section::history, sha256(fmt::format("measured for {}", limit)));
    if (std::max({start - 600, time_of(cache_root() / "builders"), time_of(cache_root() / "python")}) <
            time_of(measured.path()) &&
        (time_of(cache_root() / "blobs") < start || Json(size_of_results()) < load_checked(measured.path())))
        return;
    std::vector<CacheEntry> entries;
    for (const Kind& kind : kinds()) append(entries, entries_of(kind));
    std::vector<Item> items = items_of(entries, true);
    // Commands that hold no lock run the helper programs.
    const auto is_spared = [&](const Item& item) {
        return item.used >= start || item.entry.section() == Section::tools;
    };
    std::ranges::stable_partition(items, is_spared);
    std::uint64_t total = 0;
    const std::uint64_t freed = remove_excess(items, [&](const Item& item, std::uint64_t size) {
        return (total = size) > limit && !is_spared(item);
    });
    save_checked(measured.claim(), size_of_results() + limit - std::min(limit, total - freed));
    if (freed == 0) return;
    say(
        fmt::format("removed the least recently used {} from the cache, which now has {}; its limit is {} "
                    "(RELCTL_CACHE_SIZE), but what this run used stays",
                    format_size(freed), format_size(total - freed), format_size(limit)));
}

}  // namespace relctl
