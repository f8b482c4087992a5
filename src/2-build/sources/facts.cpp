#include "sources/facts.hpp"

#include <algorithm>
#include <fmt/format.h>

#include "base/hash.hpp"

namespace relctl {

std::string SourceChange::text() const {
    constexpr std::array verbs{"changed", "changed its mode", "is gone", "is new",
                               "is new on the search path"};
    return kind == Kind::history ? fmt::format("git's history changed ({})", subject)
                                 : subject + " " + verbs.at(std::to_underlying(kind));
}

SourceChanges changes_between(const SourceFacts& then, const SourceFacts& now) {
    using enum SourceChange::Kind;
    SourceChanges changes;
    const auto is_log = [&](const std::string& file) {
        return std::ranges::contains(then.logs, file) || std::ranges::contains(now.logs, file);
    };
    for (const auto& [file, digest] : then.files) {
        const auto found = now.files.find(file);
        if (found == now.files.end()) {
            if (!is_log(file)) changes.emplace_back(gone, file);
        } else if (found->second != digest) {
            changes.emplace_back(content, file);
        } else if (std::ranges::binary_search(then.executables, file) !=
                   std::ranges::binary_search(now.executables, file)) {
            changes.emplace_back(mode, file);
        }
    }
    for (const auto& [file, digest] : now.files) {
        if (!then.files.contains(file) && !is_log(file)) changes.emplace_back(added, file);
    }
    Strings labels;
    for (const auto& [label, digest] : then.history) {
        if (!now.history.contains(label) || now.history.at(label) != digest) labels.push_back(label);
    }
    if (!labels.empty()) changes.emplace_back(history, join(labels));
    return changes;
}

std::string hash_of_source(const fs::path& path) {
    boost::system::error_code error;
    if (fs::is_regular_file(path, error)) return sha256_of_file(path);
    return fs::is_symlink(path, error) ? sha256("link to " + fs::read_symlink(path).string()) : "";
}

PathState state_of(const struct stat& status) {
    if (S_ISDIR(status.st_mode)) return {.kind = PathState::Kind::folder};
    if (!S_ISREG(status.st_mode)) return {.kind = PathState::Kind::other};
    std::string stamp = fmt::format("{}:{}:{}.{}:", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                    status.st_mtim.tv_nsec);
    if (status.st_nlink == 1) stamp += fmt::format("{}.{}:", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return {.kind = PathState::Kind::file, .stamp = stamp};
}

PathState state_of(const fs::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? state_of(status) : PathState();
}

SourceView::SourceView(fs::path root) : root_(std::move(root)) { clock_gettime(CLOCK_REALTIME, &start_); }

const PathState& SourceView::state(const std::string& path) {
    const auto [place, is_new] = states_.try_emplace(path);
    if (is_new) place->second = state_of(fs::absolute(path, root_));
    return place->second;
}

const std::string& SourceView::hash(const std::string& path) {
    const auto [place, is_new] = hashes_.try_emplace(path);
    if (is_new) {
        state(path);  // So that the state is never newer than the hash.
        place->second = hash_of_source(fs::absolute(path, root_));
    }
    return place->second;
}

SourceChanges SourceView::changes_since(const SourceFacts& then, std::size_t most) {
    using enum SourceChange::Kind;
    SourceChanges changes;
    for (const auto& [file, digest] : then.files) {
        if (changes.size() == most) break;
        if (hash(file) != digest) changes.emplace_back(hash(file).empty() ? gone : content, file);
    }
    for (const std::string& path : then.absent) {
        if (changes.size() == most) break;
        if (state(path).kind != PathState::Kind::absent) changes.emplace_back(shadows, path);
    }
    for (const std::string& path : then.folders) {
        if (changes.size() == most) break;
        if (state(path).kind == PathState::Kind::file) changes.emplace_back(shadows, path);
    }
    return changes;
}

// A time in the future is another machine's clock, on a network disk, and proves nothing.
bool SourceView::is_since_start(const std::timespec& time) const {
    return std::pair(time.tv_sec, time.tv_nsec) > std::pair(start_.tv_sec, start_.tv_nsec) &&
           time.tv_sec <= std::time(nullptr) + 1;
}

bool SourceView::was_written(const std::string& path) const {
    struct stat status{};
    return stat(fs::absolute(path, root_).c_str(), &status) == 0 &&
           is_since_start(status.st_nlink == 1 ? status.st_ctim : status.st_mtim);
}

bool SourceView::may_have_moved(const std::string& path) const {
    for (fs::path place = fs::absolute(path, root_); place.has_relative_path(); place = place.parent_path()) {
        // Builds write into the root, so its time tells only of a file that may have left it.
        if (place == root_ && fs::exists(fs::absolute(path, root_))) break;
        struct stat status{};
        if (lstat(place.c_str(), &status) == 0 && is_since_start(status.st_ctim)) return true;
        if (place == root_) break;
    }
    return was_written(path);
}

void fail_changed_meanwhile(const std::string& path) {
    throw Error(Exit::build, path + " changed while it was being built",
                "run again, and leave the sources alone until the build has ended");
}

}  // namespace relctl
