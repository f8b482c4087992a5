#include "stages/stage_cache.hpp"

#include "base/hash.hpp"
#include "cache/results.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageResult, inputs, outputs, digest, printed, warned)

StageCache::Claim::Claim(StageCache& cache, std::string key)
    : cache_(cache), key_(sha256("stage 1 " + std::move(key))) {
    std::unique_lock lock(cache_.mutex_);
    cache_.released_.wait(lock, [&] { return cache_.claimed_.insert(key_).second; });
}

StageCache::Claim::~Claim() {
    const std::scoped_lock lock(cache_.mutex_);
    cache_.claimed_.erase(key_);
    cache_.released_.notify_all();
}

std::optional<StageResult> StageCache::Claim::restore(const JobFiles& files, const Strings& names,
                                                      const std::string& time) const {
    const ResultSet results(key_);
    for (const fs::path& file : results.files()) {
        if (const std::scoped_lock lock(cache_.mutex_); !cache_.may_read_ && !cache_.stored_.contains(file))
            continue;
        const std::optional<std::string> text = load_checked(file);
        if (!text) continue;
        auto result = Json::parse(*text).get<StageResult>();
        if (!result.inputs.still_hold(files, time) ||
            !std::ranges::all_of(result.outputs,
                                 [](const auto& output) { return has_blob(output.second); })) {
            continue;
        }
        for (const auto& [place, digest] : result.outputs)
            restore_blob(digest, files.intermediates / names.at(std::stoul(place)));
        results.touch(file);
        return result;
    }
    return std::nullopt;
}

void StageCache::Claim::store(const StageResult& result, const JobFiles& files, const Strings& names) const {
    for (const auto& [place, digest] : result.outputs)
        store_blob(digest, files.intermediates / names.at(std::stoul(place)));
    const fs::path file = ResultSet(key_).add(sha256(to_text(result.inputs)), to_text(result));
    const std::scoped_lock lock(cache_.mutex_);
    cache_.stored_.insert(file);
}

}  // namespace relctl
