#pragma once

#include <set>

#include "stages/store.hpp"

namespace relctl {

// The store in the cache folder, which all runs and projects share.
class DiskStore : public Store {
public:
    // With `may_read` false it gives back only what it has saved itself.
    explicit DiskStore(bool may_read) : may_read_(may_read) {}

    std::optional<StageResult> find(const std::string& key,
                                    const std::function<bool(const StageResult&)>& accept) override;
    bool fetch(const std::string& hash, const fs::path& file) override;
    void save(const std::string& key, const StageResult& result,
              const std::map<std::string, fs::path>& files) override;

private:
    bool may_read_;
    std::mutex mutex_;
    std::set<fs::path> saved_;
};

}  // namespace relctl
