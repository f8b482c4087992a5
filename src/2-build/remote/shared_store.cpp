// A key's entry lists N/record for each of its results, the newest first, and N/HASH for their outputs. So a
// server keeps those files for as long as it keeps the entry.

#include "remote/shared_store.hpp"

#include <fmt/format.h>

#include "base/paths.hpp"
#include "cache/results.hpp"
#include "remote/input_tree.hpp"
#include "remote/stage_record.hpp"

namespace relctl {
namespace {

// One for each cell of a large matrix, since cells often share a key and differ in their headers.
constexpr std::uint64_t most_shared_results = 32;

std::string entry_name(const std::string& key) { return "relctl stage " + key; }

}  // namespace

std::optional<StageResult> SharedStore::find(const std::string& key,
                                             const std::function<bool(const StageResult&)>& accept) {
    std::optional<StageResult> result = local_.find(key, accept);
    if (result) return result;
    cluster_.ask_caches([&](Server& server) {
        const RemoteFiles files = server.look_up(entry_name(key));
        for (const auto& [path, digest] : files) {
            const std::scoped_lock lock(mutex_);
            sizes_[digest.hash] = digest.size;
        }
        for (const auto& [path, digest] : files) {
            if (result || base_name(path) != "record") continue;
            try {
                StageRecord record = StageRecord::parse(server.download(digest));
                if (record.key == key && accept(record.result)) result = std::move(record.result);
            } catch (const Malformed& error) {
                throw ServerError(error.what());
            }
        }
        return result.has_value();
    });
    if (result) local_.save(key, *result, {});
    return result;
}

bool SharedStore::fetch(const std::string& hash, const fs::path& file) {
    if (local_.fetch(hash, file)) return true;
    std::unique_lock lock(mutex_);
    if (!sizes_.contains(hash)) return false;
    const BlobDigest digest{hash, sizes_.at(hash)};
    lock.unlock();
    return cluster_.ask_caches([&](Server& server) {
        store_blob(hash, as_bytes(server.download(digest)));
        return local_.fetch(hash, file);
    });
}

void SharedStore::save(const std::string& key, const StageResult& result,
                       const std::map<std::string, fs::path>& files) {
    local_.save(key, result, files);
    std::vector<Blob> added{Blob::of(StageRecord{key, result}.bytes())};
    RemoteFiles own{{"00/record", added[0].digest}};
    for (const auto& [hash, file] : files) own["00/" + hash] = added.emplace_back(blob_of(file)).digest;
    cluster_.tell_caches([&](Server& server) {
        const KeyLocks::Lock lock(entries_, key);
        RemoteFiles listed = own;
        for (const auto& [path, digest] : server.look_up(entry_name(key))) {
            const std::uint64_t place = parse_unsigned(folder_of(path)).value_or(most_shared_results) + 1;
            if (place < most_shared_results) listed[fmt::format("{:02}/{}", place, base_name(path))] = digest;
        }
        server.list(entry_name(key), listed, added);
    });
}

}  // namespace relctl
