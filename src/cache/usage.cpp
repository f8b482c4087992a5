#include "cache/usage.hpp"

#include <ctime>
#include <set>
#include <sys/stat.h>

#include "base/lists.hpp"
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
    std::vector<std::pair<std::time_t, CacheEntry>> entries;
    for (const Kind& kind : kinds()) {
        if (kind.is_toolchain && !options.toolchains_too) continue;
        for (const CacheEntry& entry : entries_of(kind)) {
            boost::system::error_code gone;
            entries.emplace_back(fs::last_write_time(entry.path(), gone), entry);
        }
    }
    std::ranges::sort(entries, std::greater(), [](const auto& each) { return each.first; });
    const bool has_limit = options.unused_days || options.max_size;
    DiskUsage usage;
    std::uint64_t seen = 0;
    std::uint64_t freed = 0;
    for (const auto& [used, entry] : entries) {
        const std::uint64_t bytes = usage.add(entry.path());
        seen += bytes;
        const bool is_old =
            options.unused_days && std::time(nullptr) - used >= std::time_t{*options.unused_days} * 24 * 3600;
        if (has_limit && !is_old && seen <= options.max_size.value_or(UINT64_MAX)) continue;
        entry.remove();
        freed += bytes;
    }
    return freed;
}

}  // namespace relctl
