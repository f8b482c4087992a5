#include "base/cache_folder.hpp"

#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/machine.hpp"

namespace relctl {
namespace {

constexpr std::time_t week = std::time_t{7} * 24 * 3600;

void remove_abandoned(const fs::path& work) {
    for (const fs::directory_entry& entry : fs::directory_iterator(work)) {
        boost::system::error_code error;
        if (!fs::is_directory(entry.path(), error)) continue;
        const std::time_t kept_at = fs::last_write_time(entry.path() / "kept", error);
        if (!error && std::time(nullptr) - kept_at < week) continue;
        if (FileLock::try_exclusive(entry.path() / "lock")) remove_tree(entry.path());
    }
}

}  // namespace

fs::path cache_root() {
    if (const auto chosen = environment_variable("RELCTL_CACHE_DIR")) return fs::absolute(*chosen);
    if (const auto base = environment_variable("XDG_CACHE_HOME")) return fs::absolute(*base) / "relctl";
    if (const auto home = environment_variable("HOME")) return fs::absolute(*home) / ".cache/relctl";
    throw Error(Exit::machine, "there is no place for the cache: HOME is not set", "set RELCTL_CACHE_DIR");
}

void touch(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

void save_checked(const fs::path& path, const std::string& text) {
    write_file(path, sha256(text) + "\n" + text);
}

std::optional<std::string> load_checked(const fs::path& path) {
    try {
        const auto [digest, text] = cut(fs::exists(path) ? read_text(path) : "", "\n");
        return digest == sha256(text) ? std::optional(text) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

fs::path cached_folder(const fs::path& folder, const std::function<void(const fs::path&)>& make,
                       const std::function<bool(const fs::path&)>& is_intact) {
    const FileLock lock(folder.string() + ".lock", FileLock::Kind::exclusive);
    if (!fs::is_directory(folder) || (is_intact && !is_intact(folder))) {
        const WorkFolder work("making");
        fs::create_directory(work.path() / "new");
        make(work.path() / "new");
        if (fs::exists(folder)) fs::rename(folder, work.path() / "old");
        fs::rename(work.path() / "new", folder);
    }
    touch(folder);
    return folder;
}

WorkFolder::WorkFolder(const std::string& label)
    : path_(cache_root() / "work" / (label + "-" + random_suffix())) {
    // Held until our own lock is, or another run could take the new folder for abandoned.
    const FileLock creating(cache_root() / "work/lock", FileLock::Kind::exclusive);
    remove_abandoned(path_.parent_path());
    lock_.emplace(path_ / "lock", FileLock::Kind::exclusive);
}

WorkFolder::~WorkFolder() {
    if (kept_) return;
    // The lock goes last, so that no other run starts on the same removal.
    boost::system::error_code error;
    for (fs::directory_iterator entry(path_, error), end; entry != end; entry.increment(error)) {
        if (fs::is_directory(entry->path(), error)) remove_tree(entry->path());
    }
    remove_tree(path_);
}

void WorkFolder::keep() {
    write_file(path_ / "kept", "");
    kept_ = true;
}

}  // namespace relctl
