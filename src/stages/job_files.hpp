#pragma once

#include <mutex>
#include <unordered_map>

#include "sources/facts.hpp"

namespace relctl {

// Where a stage finds its call's intermediate files. Each call has a folder of its own, open as descriptor
// 9, so that its commands and its output are the same whichever folder that is.
constexpr std::string_view call_folder = "/proc/self/fd/9/";

// The hashes of files that have not changed since they were read. Any thread may use it.
class FileHashMemo {
public:
    struct Content {
        std::string hash;
        bool names_date = false;       // __DATE__ or __TIME__, in text.
        bool names_timestamp = false;  // __TIMESTAMP__
    };

    Content content_of(const Descriptor& file);

private:
    std::mutex mutex_;
    std::unordered_map<std::string, Content> known_;
};

// Files as one compiler call sees them: those of its image, its mounts and its /tmp alike.
struct JobFiles {
    const Descriptor& root;
    std::string folder;      // What a relative path starts from.
    fs::path intermediates;  // Our own path to `call_folder`.
    FileHashMemo& memo;

    struct Seen {
        PathState state;
        FileHashMemo::Content content;  // For a path that ends in `/`, the hash of the folder's names.
    };

    // Throws if the path cannot be looked at, as on Linux before 5.6.
    [[nodiscard]] Seen look_at(const std::string& path) const;
};

}  // namespace relctl
