#include "cache/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "base/quantity.hpp"
#include "cache/work_folder.hpp"

namespace relctl {
namespace {

constexpr const char* marks_folder = ".relctl";
constexpr const char* other_place = "set RELCTL_CACHE_DIR to a folder for relctl alone";

std::atomic<bool> was_used = false;

fs::path section_folder(Section section) {
    return cache_root() / section_names.at(static_cast<std::size_t>(section));
}

fs::path use_lock() { return cache_root() / "in-use.lock"; }

Strings names_if_any(const fs::path& folder) {
    return fs::is_directory(folder) ? names_in(folder) : Strings();
}

bool is_lock(const fs::path& path) {
    boost::system::error_code error;
    return (path.extension() == ".lock" || path.filename() == "lock") && fs::is_regular_file(path, error) &&
           fs::is_empty(path, error);
}

}  // namespace

fs::path cache_root() {
    if (const auto chosen = environment_variable("RELCTL_CACHE_DIR")) return fs::absolute(*chosen);
    if (const auto base = environment_variable("XDG_CACHE_HOME")) return fs::absolute(*base) / "relctl";
    if (const auto home = environment_variable("HOME")) return fs::absolute(*home) / ".cache/relctl";
    throw Error(Exit::host, "there is no place for the cache: HOME is not set", "set RELCTL_CACHE_DIR");
}

std::optional<std::string> cache_problem() {
    std::vector<fs::path> places{cache_root(), use_lock()};
    for (const char* name : section_names) places.push_back(cache_root() / name);
    for (fs::path place : places) {
        boost::system::error_code ignored;
        while (!fs::exists(place, ignored) && place.has_parent_path()) place = place.parent_path();
        if (place != use_lock() && !fs::is_directory(place, ignored))
            return place.string() + " is not a folder";
        if (access(place.c_str(), W_OK) != 0) {
            return fmt::format("{} cannot be written: {}", place.string(),
                               std::generic_category().message(errno));
        }
    }
    return std::nullopt;
}

FileLock use_cache() {
    if (const std::optional<std::string> problem = cache_problem()) {
        throw Error(Exit::usage, "the cache cannot be used: " + *problem, other_place);
    }
    cache_limit();  // A mistake in it is told before the work, not after.
    was_used = true;
    return {use_lock(), FileLock::Kind::shared, "another run that is pruning the cache"};
}

FileLock use_cache_alone() {
    return {use_lock(), FileLock::Kind::exclusive, "the builds that are using the cache"};
}

std::optional<FileLock> use_cache_as_last_user() {
    return was_used ? FileLock::if_free(use_lock()) : std::nullopt;
}

std::uint64_t cache_limit() {
    const std::string text = environment_variable("RELCTL_CACHE_SIZE").value_or("20 GB");
    try {
        return text == "none" ? UINT64_MAX : parse_size(text);
    } catch (const Malformed& error) {
        throw Error(Exit::usage, fmt::format("RELCTL_CACHE_SIZE: {}", error.what()),
                    "set it to a size such as 50GB, or to none");
    }
}

CacheEntry package_store() { return {Section::python, sha256("store of packages").substr(0, 16)}; }

std::vector<CacheEntry> CacheEntry::all_in(Section section) {
    const Strings marked = names_if_any(section_folder(section) / marks_folder);
    std::vector<CacheEntry> entries;
    for (const std::string& name : names_if_any(section_folder(section))) {
        if (std::ranges::binary_search(marked, name)) entries.emplace_back(section, name);
    }
    return entries;
}

fs::path CacheEntry::path() const { return section_folder(section_) / name_; }

fs::path CacheEntry::mark() const { return section_folder(section_) / marks_folder / name_; }

bool CacheEntry::is_marked() const { return fs::exists(mark()); }

fs::path CacheEntry::claim() const {
    if (is_marked()) return path();
    // The other sections name their entries by digests, which nobody chooses by chance.
    if (section_ == Section::tools && fs::exists(fs::symlink_status(path()))) {
        throw Error(Exit::usage, path().string() + " is in the way of the cache, and relctl did not make it",
                    other_place);
    }
    write_file(mark(), "");
    return path();
}

FileLock CacheEntry::lock(const std::string& activity) const {
    return {path().string() + ".lock", FileLock::Kind::exclusive, "another job or run that is " + activity};
}

void CacheEntry::touch() const { utimensat(AT_FDCWD, path().c_str(), nullptr, 0); }

void CacheEntry::remove() const {
    boost::system::error_code error;
    if (!fs::exists(mark(), error)) return;
    remove_tree(path());
    if (!fs::exists(path(), error)) fs::remove(mark(), error);
}

std::vector<fs::path> cache_paths() {
    std::vector<fs::path> paths{use_lock()};
    for (std::size_t index = 0; index < section_names.size(); ++index) {
        const auto section = static_cast<Section>(index);
        const fs::path folder = section_folder(section);
        const Strings names = names_if_any(folder);
        std::vector<fs::path> own = map_each(CacheEntry::all_in(section), std::mem_fn(&CacheEntry::path));
        for (const std::string& name : names) {
            if (name == marks_folder || is_lock(folder / name)) own.push_back(folder / name);
        }
        append(paths, own.size() >= names.size() ? std::vector{folder} : own);
    }
    return paths;
}

void save_checked(const fs::path& path, const Json& value) {
    const std::string bytes = to_bytes(value);
    write_file(path, sha256(bytes) + " " + bytes);
}

Json load_checked(const fs::path& path) {
    try {
        const auto [digest, bytes] = split_once(fs::exists(path) ? read_text(path) : "", " ");
        return digest == sha256(bytes) ? Json::from_cbor(bytes) : Json();
    } catch (const Error&) {
        return {};
    }
}

fs::path cached_folder(const CacheEntry& entry, const std::function<void(const fs::path&)>& make,
                       const std::function<bool(const fs::path&)>& is_intact) {
    fs::path folder = entry.claim();
    const FileLock lock = entry.lock("making " + folder.string());
    if (!fs::is_directory(folder) || (is_intact && !is_intact(folder))) {
        const WorkFolder work("making");
        fs::create_directory(work.path() / "new");
        make(work.path() / "new");
        if (fs::exists(folder)) fs::rename(folder, work.path() / "old");
        fs::rename(work.path() / "new", folder);
    }
    entry.touch();
    return folder;
}

}  // namespace relctl
