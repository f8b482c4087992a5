#pragma once

#include <ctime>
#include <map>
#include <sys/stat.h>
#include <unordered_map>

#include "base/files.hpp"
#include "base/json.hpp"

namespace relctl {

using FileHashes = std::map<std::string, std::string>;

// What a result was made from. The cache keeps these facts with each result, and a core keeps them in
// its record, so the cache and the gate call the same things stale. Paths are relative to the
// sources; on the host engine the cache also has absolute ones.
struct SourceFacts {
    FileHashes files;

    // Of a step that was traced: where it looked and found nothing, or found a folder. A file that
    // appears there may shadow one that was read.
    Strings absent;
    Strings folders;

    // Of a build that was given a list of files, and could have read any. Then any new one counts.
    bool is_list = false;
    Strings executables;
    Strings logs;  // Left out of the list: a run's output, or a recipe or lock that nothing read.
    std::map<std::string, std::string> history;  // From history_digests(). Empty if it was not read.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFacts, files, absent, folders, is_list, executables, logs, history)

struct SourceChange {
    enum class Kind : std::uint8_t { content, mode, gone, added, shadows, history };

    Kind kind = Kind::content;
    std::string subject;  // The file, or the parts of the history.

    [[nodiscard]] std::string text() const;  // Such as "csrc/a.h is new".
};

using SourceChanges = std::vector<SourceChange>;

// How two lists differ.
SourceChanges changes_between(const SourceFacts& then, const SourceFacts& now);

// Of a file's content, or of where a link to a folder points. Empty for a file that is missing.
std::string hash_of_source(const fs::path& path);

// What is at a path, once links are followed.
struct PathState {
    enum class Kind : std::uint8_t { absent, file, folder, other };

    Kind kind = Kind::absent;
    // Of a file, as containers/trace.c prints it: its inode, size and time of writing. Then the time of any
    // change, unless the file has several names: making or removing one changes that time too.
    std::string stamp;

    bool operator==(const PathState& other) const {
        return kind == other.kind && (stamp.starts_with(other.stamp) || other.stamp.starts_with(stamp));
    }
};

PathState state_of(const struct stat& status);
PathState state_of(const fs::path& path);

// The sources as one build sees them. Each path is looked at, and each file hashed, once.
class SourceView {
public:
    explicit SourceView(fs::path root);

    [[nodiscard]] const fs::path& root() const { return root_; }

    // Paths are relative to the root, or absolute.
    const PathState& state(const std::string& path);
    const std::string& hash(const std::string& path);

    // How the sources now differ from what a traced step saw. At most `most` are looked for.
    SourceChanges changes_since(const SourceFacts& then, std::size_t most = SIZE_MAX);

    // Whether the file has changed since this view was made.
    [[nodiscard]] bool was_written(const std::string& path) const;

    // Whether something may have been put at the path, or taken from it, since then.
    [[nodiscard]] bool may_have_moved(const std::string& path) const;

private:
    [[nodiscard]] bool is_since_start(const std::timespec& time) const;

    fs::path root_;
    std::timespec start_{};
    std::unordered_map<std::string, PathState> states_;
    std::unordered_map<std::string, std::string> hashes_;
};

[[noreturn]] void fail_changed_meanwhile(const std::string& path);

}  // namespace relctl
