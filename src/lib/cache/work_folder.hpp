#pragma once

#include "cache/cache.hpp"

namespace relctl {

// Scratch space in the cache, removed with this object. What a killed run left is removed by the
// next.
class WorkFolder : boost::noncopyable {
public:
    explicit WorkFolder(const std::string& label);
    ~WorkFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

    // Leaves the folder for a week, so that a failure can be looked into.
    void keep();

    // Whether the run that made this entry is still going.
    static bool is_in_use(const CacheEntry& entry);

private:
    CacheEntry entry_;
    fs::path path_;
    std::optional<FileLock> lock_;
    bool kept_ = false;
};

}  // namespace relctl
