#include "compile/result_cache.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cache/results.hpp"
#include "packaging/wheel_draft.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepResult, inputs, time, outputs, executables, seconds)

namespace {

// Part of every key, so that a relctl that builds or traces differently never takes these results.
constexpr const char* cache_format = "5";

ResultSet results_of(const Json& key) { return ResultSet(sha256(cache_format + to_text(key))); }

Json load(const fs::path& path) { return Json::parse(load_checked(path).value_or("null")); }

bool restore_outputs(const StepResult& result, const fs::path& scratch) {
    if (!std::ranges::all_of(result.outputs, [](const auto& output) { return has_blob(output.second); }))
        return false;
    for (const auto& [name, digest] : result.outputs)
        restore_blob(digest, scratch / name, result.executables.contains(name));
    return true;
}

// Hashes only: a key may hold what was passed in from the environment.
Json field_digests(const Json& key) {
    Json digests = Json::object();
    for (const auto& [label, value] : key.items()) digests[label] = sha256(to_text(value));
    return digests;
}

}  // namespace

ResultCache::ResultCache(FindChanges find_changes, const std::string& owner, bool may_read)
    : find_changes_(std::move(find_changes)), owner_(sha256(owner)), may_read_(may_read) {}

CacheEntry ResultCache::history_of(const std::string& step) const {
    return {Section::history, sha256(cache_format + owner_ + step)};
}

std::optional<std::string> ResultCache::what_changed(const StepResult& result) const {
    if (const Strings changes = find_changes_(result.inputs); !changes.empty()) return changes[0];
    if (result.time >= 0 && result.time != release_time()) return "SOURCE_DATE_EPOCH changed";
    return std::nullopt;
}

std::string ResultCache::explain_miss(const std::string& step, const Json& key) const {
    if (!may_read_) return "--no-cache was given";
    const Json last = load(history_of(step).path());
    if (last.is_null()) return "nothing is cached for it";
    Json digests = field_digests(key);
    Strings labels;
    for (const Json& fields : {digests, last["key"]}) {
        for (const auto& [label, digest] : fields.items()) {
            if (last["key"].value(label, Json()) != digests.value(label, Json())) labels.push_back(label);
        }
    }
    sort_unique(labels);
    return what_changed(last["result"].get<StepResult>())
        .value_or(labels.empty() ? "its cache entry is gone or damaged"
                                 : fmt::format("its {} changed", join(labels, " and ")));
}

void ResultCache::remember(const std::string& step, const Json& key, const StepResult& result) const {
    save_checked(history_of(step).claim(), to_text({{"key", field_digests(key)}, {"result", result}}));
}

std::optional<StepResult> ResultCache::restore(const std::string& step, const Json& key,
                                               const fs::path& scratch, std::string& reason) const {
    const ResultSet results = results_of(key);
    for (const fs::path& file : may_read_ ? results.files() : std::vector<fs::path>()) {
        const Json stored = load(file);
        if (stored.is_null()) continue;
        auto result = stored.get<StepResult>();
        if (what_changed(result) || !restore_outputs(result, scratch)) continue;
        results.touch(file);
        remember(step, key, result);
        return result;
    }
    reason = explain_miss(step, key);
    return std::nullopt;
}

void ResultCache::store(const std::string& step, const Json& key, const StepResult& result,
                        const fs::path& scratch) const {
    for (const auto& [name, digest] : result.outputs) store_blob(digest, scratch / name);
    const ResultSet results = results_of(key);
    for (const fs::path& file : results.files()) {
        const Json stored = load(file);
        boost::system::error_code gone;
        if (stored.is_null() || !what_changed(stored.get<StepResult>())) fs::remove(file, gone);
    }
    results.add(sha256(to_text({result.inputs, result.time})), to_text(result));
    remember(step, key, result);
}

double ResultCache::last_seconds(const std::string& step) const {
    const Json last = load(history_of(step).path());
    double total = 0;
    for (const Json& part : last.is_null() ? Json::object() : last["result"]["seconds"]) {
        total += part.get<double>();
    }
    return total;
}

}  // namespace relctl
