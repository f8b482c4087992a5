#include "build/result_cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/cache_folder.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "wheel/draft.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepInputs, files, search_folders, searched_for, candidates, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepResult, inputs, outputs, executables, seconds)

namespace {

// Part of every key, so that a relctl that builds differently never takes these results.
constexpr const char* cache_format = "3";

fs::path blob_path(const std::string& digest) { return cache_root() / "blobs" / digest; }

fs::path entries_of(const Json& key) {
    return cache_root() / "results" / sha256(cache_format + to_text(key));
}

Json load(const fs::path& path) { return Json::parse(load_checked(path).value_or("null")); }

void save(const fs::path& path, const Json& document) { save_checked(path, to_text(document)); }

bool restore_outputs(const StepResult& result, const fs::path& scratch) {
    const auto is_intact = [](const auto& output) {
        return fs::is_regular_file(blob_path(output.second)) &&
               sha256_of_file(blob_path(output.second)) == output.second;
    };
    if (!std::ranges::all_of(result.outputs, is_intact)) return false;
    for (const auto& [name, digest] : result.outputs) {
        touch(blob_path(digest));
        write_file(scratch / name, MappedFile(blob_path(digest)).bytes(), has(result.executables, name));
    }
    return true;
}

// Hashes only: a key may hold what was passed in from the environment.
Json field_digests(const Json& key) {
    Json digests = Json::object();
    for (const auto& [label, value] : key.items()) digests[label] = sha256(to_text(value));
    return digests;
}

}  // namespace

SourceView::SourceView(fs::path root) : root_(std::move(root)) {
    clock_gettime(CLOCK_REALTIME_COARSE, &start_);
}

const std::string& SourceView::hash(const std::string& file) {
    const auto [place, is_new] = hashes_.try_emplace(file);
    if (is_new) place->second = hash_of_source(fs::absolute(file, root_));
    return place->second;
}

Strings SourceView::candidates(const Strings& folders, const Strings& paths) {
    Strings found;
    for (const std::string& folder : folders) {
        const auto [listing, is_new] = listings_.try_emplace(folder);
        boost::system::error_code error;
        if (is_new && fs::is_directory(root_ / folder, error)) listing->second = names_in(root_ / folder);
        for (const std::string& path : paths) {
            // The include that found this path spelt some tail of it.
            for (std::size_t start = 0, slash = 0; slash != std::string::npos; start = slash + 1) {
                slash = path.find('/', start);
                const std::string first = path.substr(start, slash - start);
                if (first != ".." && !std::ranges::binary_search(listing->second, first)) continue;
                const std::string candidate = join_path(folder, path.substr(start));
                if (stays_inside(candidate) && fs::is_regular_file(root_ / candidate, error)) {
                    found.push_back(normal_path(candidate));
                }
            }
        }
    }
    sort_unique(found);
    return found;
}

bool SourceView::was_touched(const std::string& file) const {
    struct stat status{};
    std::timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    if (stat(fs::absolute(file, root_).c_str(), &status) != 0) return false;
    // A time in the future is another machine's clock, on a network disk, and proves nothing.
    return std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >
               std::pair(start_.tv_sec, start_.tv_nsec) &&
           status.st_ctim.tv_sec <= now.tv_sec;
}

void SourceView::require_untouched(const FileHashes& files, const std::string& core) const {
    for (const auto& [file, digest] : files) {
        if (was_touched(file))
            throw Error(Exit::build, fmt::format("{} changed while {} was being built", file, core),
                        "run again");
    }
}

ResultCache::ResultCache(SourceView& sources, const std::string& owner, bool may_read)
    : sources_(sources), owner_(sha256(owner)), may_read_(may_read) {}

fs::path ResultCache::history_of(const std::string& step) const {
    return cache_root() / "history" / sha256(cache_format + owner_ + step);
}

std::string ResultCache::what_changed(const StepInputs& inputs) {
    for (const auto& [file, digest] : inputs.files) {
        if (sources_.hash(file) != digest) {
            return file + (sources_.hash(file).empty() ? " is gone" : " changed");
        }
    }
    if (inputs.time >= 0 && inputs.time != release_time()) return "SOURCE_DATE_EPOCH changed";
    Strings different;
    std::ranges::set_symmetric_difference(sources_.candidates(inputs.search_folders, inputs.searched_for),
                                          inputs.candidates, std::back_inserter(different));
    return different.empty() ? "" : different[0] + " is new on the search path";
}

std::string ResultCache::explain_miss(const std::string& step, const Json& key) {
    if (!may_read_) return "--no-cache was given";
    const Json last = load(history_of(step));
    if (last.is_null()) return "nothing is cached for it";
    Strings labels;
    const Json digests = field_digests(key);
    for (const auto& [label, digest] : digests.items()) {
        if (last["key"].value(label, Json()) != digest) labels.push_back(label);
    }
    std::string changed = what_changed(last["result"]["inputs"].get<StepInputs>());
    if (!changed.empty()) return changed;
    return labels.empty() ? "its cache entry is gone or damaged"
                          : fmt::format("its {} changed", join(labels, " and "));
}

void ResultCache::remember(const std::string& step, const Json& key, const StepResult& result) const {
    save(history_of(step), {{"key", field_digests(key)}, {"result", result}});
}

std::optional<StepResult> ResultCache::restore(const std::string& step, const Json& key,
                                               const fs::path& scratch, std::string& reason) {
    const fs::path folder = entries_of(key);
    const bool has_entries = may_read_ && fs::is_directory(folder);
    for (const std::string& name : has_entries ? names_in(folder) : Strings()) {
        const Json entry = load(folder / name);
        if (entry.is_null()) continue;
        auto result = entry.get<StepResult>();
        if (!what_changed(result.inputs).empty() || !restore_outputs(result, scratch)) continue;
        touch(folder);
        remember(step, key, result);
        return result;
    }
    reason = explain_miss(step, key);
    return std::nullopt;
}

void ResultCache::store(const std::string& step, const Json& key, const StepResult& result,
                        const fs::path& scratch) {
    for (const auto& [name, digest] : result.outputs) {
        write_file(blob_path(digest), MappedFile(scratch / name).bytes());
    }
    save(entries_of(key) / sha256(to_text(result.inputs)), result);
    remember(step, key, result);
}

double ResultCache::last_seconds(const std::string& step) const {
    const Json last = load(history_of(step));
    double total = 0;
    for (const Json& part : last.is_null() ? Json::object() : last["result"]["seconds"]) {
        total += part.get<double>();
    }
    return total;
}

}  // namespace relctl
