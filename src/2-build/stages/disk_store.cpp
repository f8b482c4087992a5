#include "stages/disk_store.hpp"

#include "cache/results.hpp"

namespace relctl {

std::optional<StageResult> DiskStore::find(const std::string& key,
                                           const std::function<bool(const StageResult&)>& accept) {
    const ResultSet results(key);
    for (const fs::path& file : results.files()) {
        if (const std::scoped_lock lock(mutex_); !may_read_ && !saved_.contains(file)) continue;
        const Json stored = load_checked(file);
        if (stored.is_null()) continue;
        if (auto result = stored.get<StageResult>(); accept(result)) {
            results.touch(file);
            return result;
        }
    }
    return std::nullopt;
}

bool DiskStore::fetch(const std::string& digest, const fs::path& file) { return restore_blob(digest, file); }

void DiskStore::save(const std::string& key, const StageResult& result,
                     const std::map<std::string, fs::path>& files) {
    for (const auto& [digest, file] : files) store_blob(digest, file);
    const fs::path file = ResultSet(key).add(digest_of(result.inputs), result);
    const std::scoped_lock lock(mutex_);
    saved_.insert(file);
}

}  // namespace relctl
