#pragma once

#include "sources/facts.hpp"
#include "sources/file_list.hpp"
#include "sources/history.hpp"

namespace relctl {

// Which of the sources a project's own build gets.
struct Selection {
    Strings globs;                      // These, whether or not git ignores them.
    std::optional<std::string> folder;  // All in this folder that git does not ignore.
    bool with_history = false;
    NotSources outputs;
};

// Those sources at one moment.
struct Snapshot {
    fs::path root;
    SourceFacts facts;
    Strings empty_submodules;
    std::vector<History> histories;  // The outermost repository first.

    [[nodiscard]] Strings files() const;
};

Snapshot take_snapshot(const fs::path& root, const Selection& selection);

// A snapshot in a folder of its own, for a build to write in.
class PrivateCopy {
public:
    // Links are kept as links. One that leads out of the sources is left out.
    PrivateCopy(const Snapshot& snapshot, const fs::path& folder, const Engine& engine);

    // The copy of the snapshot's root.
    [[nodiscard]] const fs::path& root() const { return root_; }

    // Mounts the copy, and returns where the job sees root().
    std::string mount_in(Job& job) const;

    [[nodiscard]] bool history_was_read() const { return history_.value().was_read(); }

private:
    const Engine& engine_;
    fs::path top_;
    std::string subfolder_;  // Of the root, within its repository.
    fs::path root_;
    std::optional<AttachedHistory> history_;
};

}  // namespace relctl
