#include "cache/work_folder.hpp"

#include <ctime>
#include <fcntl.h>
#include <sys/file.h>

namespace relctl {
namespace {

constexpr std::time_t week = std::time_t{7} * 24 * 3600;

void remove_abandoned() {
    for (const CacheEntry& entry : CacheEntry::all_in(Section::work)) {
        boost::system::error_code error;
        const std::time_t kept_at = fs::last_write_time(entry.path() / "kept", error);
        if (!error && std::time(nullptr) - kept_at < week) continue;
        if (!WorkFolder::is_in_use(entry)) entry.remove();
    }
}

}  // namespace

WorkFolder::WorkFolder(const std::string& label)
    : entry_(Section::work, label + "-" + random_suffix()), path_(entry_.path()) {
    // Held until our own lock is, or another run could take the new folder for abandoned.
    const FileLock creating(path_.parent_path() / "lock", FileLock::Kind::exclusive,
                            "another run that is clearing up the cache");
    remove_abandoned();
    lock_.emplace(entry_.claim() / "lock", FileLock::Kind::exclusive, "another run");
}

WorkFolder::~WorkFolder() {
    if (kept_) return;
    // The lock goes last, so that no other run starts on the same removal.
    boost::system::error_code error;
    for (fs::directory_iterator entry(path_, error), end; entry != end; entry.increment(error)) {
        if (fs::is_directory(entry->path(), error)) remove_tree(entry->path());
    }
    entry_.remove();
}

void WorkFolder::keep() {
    write_file(path_ / "kept", "");
    kept_ = true;
}

bool WorkFolder::is_in_use(const CacheEntry& entry) {
    const Descriptor lock(open((entry.path() / "lock").c_str(), O_RDWR | O_CLOEXEC));
    return lock.number() >= 0 ? flock(lock.number(), LOCK_EX | LOCK_NB) != 0 : errno != ENOENT;
}

}  // namespace relctl
