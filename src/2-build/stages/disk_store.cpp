#include "stages/disk_store.hpp"

#include "cache/results.hpp"

namespace relctl {

std::optional<StageResult> DiskStore::find(const std::string& key,
                                           const std::function<bool(const StageResult&)>& accept) {
    std::optional<StageResult> result;
    const bool found = ResultSet(key).find([&](const fs::path& file, const Json& stored) {
        if (const std::scoped_lock lock(mutex_); !may_read_ && !saved_.contains(file)) return false;
        return accept(result.emplace(stored.get<StageResult>()));
    });
    return found ? result : std::nullopt;
}

bool DiskStore::fetch(const std::string& hash, const fs::path& file) { return restore_blob(hash, file); }

void DiskStore::save(const std::string& key, const StageResult& result,
                     const std::map<std::string, fs::path>& files) {
    for (const auto& [hash, file] : files) store_blob(hash, file);
    const fs::path file = ResultSet(key).add(digest_of(result.inputs), result);
    const std::scoped_lock lock(mutex_);
    saved_.insert(file);
}

}  // namespace relctl
