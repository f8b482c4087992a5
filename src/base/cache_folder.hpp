#pragma once

#include <functional>

#include "base/files.hpp"

namespace relctl {

// RELCTL_CACHE_DIR, or relctl's folder in the XDG cache.
fs::path cache_root();

// Marks an entry as just used, which is what pruning goes by.
void touch(const fs::path& path);

// Text that is stored after its own hash. One that is damaged, absent or was pruned just now reads as
// nothing.
void save_checked(const fs::path& path, const std::string& text);
std::optional<std::string> load_checked(const fs::path& path);

// A folder of the cache that is made once, under a lock, and appears whole. `make` fills the
// folder that it is given. One that fails `is_intact` is made again.
fs::path cached_folder(const fs::path& folder, const std::function<void(const fs::path&)>& make,
                       const std::function<bool(const fs::path&)>& is_intact = {});

// Scratch space in the cache, removed with this object. What a killed run left is removed by the
// next.
class WorkFolder {
public:
    explicit WorkFolder(const std::string& label);
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }
    // Leaves the folder for a week, so that a failure can be looked into.
    void keep();

private:
    fs::path path_;
    std::optional<FileLock> lock_;
    bool kept_ = false;
};

}  // namespace relctl
