#pragma once

#include "remote/cluster.hpp"

namespace relctl {

// The cache folder, and behind it the action caches of the servers. A server's own cache knows a tool only by
// all of its input. This also shares what ran here, and the keys by which cells share their kernels.
class SharedStore : public Store {
public:
    SharedStore(Store& local, Cluster& cluster) : local_(local), cluster_(cluster) {}

    std::optional<StageResult> find(const std::string& key,
                                    const std::function<bool(const StageResult&)>& accept) override;
    bool fetch(const std::string& hash, const fs::path& file) override;
    void save(const std::string& key, const StageResult& result,
              const std::map<std::string, fs::path>& files) override;

private:
    Store& local_;
    Cluster& cluster_;
    KeyLocks entries_;
    std::mutex mutex_;
    std::map<std::string, std::uint64_t> sizes_;  // Of the outputs that servers have listed, by their hashes.
};

}  // namespace relctl
