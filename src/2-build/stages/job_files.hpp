#pragma once

#include <mutex>
#include <unordered_map>

#include "compilers/compiler.hpp"
#include "sources/facts.hpp"

namespace relctl {

// What was learnt of files that have not changed since they were read. Any thread may use it.
class FileHashCache {
public:
    struct Content {
        std::string hash;
        bool uses_date = false;  // __DATE__ or __TIME__
        bool uses_file_times =
            false;  // __TIMESTAMP__, `#pragma GCC dependency`, or clang's precompiled header
        bool may_have_pragma_once = false;
        bool is_elf = false;
        std::shared_ptr<const Compiler> compiler;
    };

    Content content_of(const Descriptor& file);

private:
    std::mutex mutex_;
    std::unordered_map<std::string, Content> known_;
};

// Files as one compiler call sees them: those of its image, its mounts and its /tmp alike. Each method throws
// if the path cannot be looked at, as on Linux before 5.6.
struct JobFiles {
    const Descriptor& root;
    std::string folder;      // What a relative path starts from.
    fs::path intermediates;  // Our own path to `call_folder`.
    FileHashCache& hashes;

    struct Seen {
        PathState state;
        FileHashCache::Content content;
        std::string inode;
        std::time_t written = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] Seen look_at(const std::string& path) const;

    // These give nothing if no such thing is there.
    [[nodiscard]] std::optional<std::string> read(const std::string& path) const;
    [[nodiscard]] std::optional<std::string> link_target(const std::string& path) const;
    [[nodiscard]] std::optional<std::string> hash_of_names(const std::string& path) const;

private:
    [[nodiscard]] Descriptor find(const std::string& path, int flags = 0) const;
};

}  // namespace relctl
