#pragma once

#include <map>
#include <set>

#include "engine/engine.hpp"
#include "sources/read_watch.hpp"

namespace relctl {

// All that git could tell a build about one repository, and that a version could be made from.
struct History {
    fs::path top;
    std::string head;  // As in .git/HEAD.
    std::string commit;
    std::string description;
    Strings refs;                              // "OBJECT NAME"
    Strings index;                             // As `ls-files --stage` prints them.
    bool is_modified = false;                  // Whether anything differs from the commit, staged or not.
    std::set<std::string> dirty;               // Tracked paths that differ from the index.
    std::string configuration;                 // The few settings that matter. The rest may hold credentials.
    std::map<std::string, std::string> files;  // Of .git, such as `shallow`.
    std::vector<fs::path> object_stores;       // Its own, and those that a shared clone borrows from.
};

History read_history(const fs::path& repository);

constexpr const char* other_branches = "other branches";

// Digests under labels for people, such as "tags".
std::map<std::string, std::string> history_digests(const std::vector<History>& histories);

// Gives a copy of a checkout's files a .git for each of its repositories, the outermost first. git
// then says in the copy what it says in the checkout. The objects stay where they are, and come
// through mounts.
class AttachedHistory {
public:
    AttachedHistory(const std::vector<History>& histories, const fs::path& copy, const Engine& engine);

    [[nodiscard]] const std::vector<Mount>& mounts() const { return mounts_; }

    // Whether anything has looked at the history since it was attached. True where that cannot be told.
    [[nodiscard]] bool was_read() const;

private:
    void mount_objects(const History& history, const fs::path& own, const Engine& engine);

    std::vector<Mount> mounts_;
    std::vector<WatchedFile> watched_;
};

}  // namespace relctl
