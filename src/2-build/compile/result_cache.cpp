#include "compile/result_cache.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "cache/results.hpp"
#include "packaging/wheel_draft.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildResult, inputs, time, outputs, executables, seconds, packages, linked)

namespace {

// Part of every key, so that a relctl that builds or traces differently never takes these results.
constexpr const char* cache_format = "8";

ResultSet results_of(const Json& key) { return ResultSet(digest_of({cache_format, key})); }

bool restore_outputs(const BuildResult& result, const fs::path& scratch) {
    return std::ranges::all_of(result.outputs, [&](const auto& output) {
        return restore_blob(output.second, scratch / output.first, result.executables.contains(output.first));
    });
}

// Hashes only: a key may hold what was passed in from the environment.
Json field_digests(const Json& key) {
    Json digests = Json::object();
    for (const auto& [label, value] : key.items()) digests[label] = digest_of(value);
    return digests;
}

}  // namespace

ResultCache::ResultCache(FindChanges find_changes, const std::string& owner,
                         std::optional<std::string> why_not_read)
    : find_changes_(std::move(find_changes)),
      history_(Section::history, sha256(cache_format + owner)),
      why_not_read_(std::move(why_not_read)) {}

std::optional<std::string> ResultCache::what_changed(const BuildResult& result) const {
    if (const SourceChanges changes = find_changes_(result.inputs); !changes.empty())
        return changes[0].text();
    if (result.time >= 0 && result.time != release_time()) return "SOURCE_DATE_EPOCH changed";
    return std::nullopt;
}

std::string ResultCache::explain_miss(const Json& key) const {
    if (why_not_read_) return *why_not_read_;
    const Json last = load_checked(history_.path());
    if (last.is_null()) return "nothing is cached for it";
    Json digests = field_digests(key);
    Strings labels;
    for (const Json& fields : {digests, last["key"]}) {
        for (const auto& [label, digest] : fields.items()) {
            if (last["key"].value(label, Json()) != digests.value(label, Json())) labels.push_back(label);
        }
    }
    sort_unique(labels);
    return what_changed(last["result"].get<BuildResult>())
        .value_or(labels.empty() ? "its cache entry is gone or damaged"
                                 : fmt::format("its {} changed", join(labels, " and ")));
}

void ResultCache::remember(const Json& key, const BuildResult& result) const {
    save_checked(history_.claim(), {{"key", field_digests(key)}, {"result", result}});
}

std::optional<BuildResult> ResultCache::restore(const Json& key, const fs::path& scratch,
                                                std::string& reason) const {
    BuildResult result;
    const auto is_current = [&](const fs::path& /*file*/, const Json& stored) {
        return !what_changed(stored.get_to(result)) && restore_outputs(result, scratch);
    };
    if (!why_not_read_ && results_of(key).find(is_current)) {
        remember(key, result);
        return result;
    }
    reason = explain_miss(key);
    return std::nullopt;
}

void ResultCache::store(const Json& key, const BuildResult& result, const fs::path& scratch) const {
    for (const auto& [name, digest] : result.outputs) store_blob(digest, scratch / name);
    const ResultSet results = results_of(key);
    for (const fs::path& file : results.files()) {
        const Json stored = load_checked(file);
        boost::system::error_code gone;
        if (stored.is_null() || !what_changed(stored.get<BuildResult>())) fs::remove(file, gone);
    }
    results.add(digest_of({result.inputs, result.time}), result);
    remember(key, result);
}

}  // namespace relctl
