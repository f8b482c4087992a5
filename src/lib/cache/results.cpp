#include "cache/results.hpp"

#include <ranges>

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

// Every edit of a source adds a result under the same key, and a miss reads them all.
constexpr std::size_t most_results_of_a_key = 32;

bool has_blob(const std::string& digest) {
    const fs::path path = CacheEntry(Section::blobs, digest).path();
    return fs::is_regular_file(path) && sha256_of_file(path) == digest;
}

}  // namespace

void store_blob(const std::string& digest, const fs::path& file) {
    store_blob(digest, MappedFile(file).bytes());
}

void store_blob(const std::string& digest, Bytes content) {
    const CacheEntry blob(Section::blobs, digest);
    if (!has_blob(digest)) write_file(blob.claim(), content);
    blob.touch();
}

bool restore_blob(const std::string& digest, const fs::path& file, bool executable) {
    if (!has_blob(digest)) return false;
    const CacheEntry blob(Section::blobs, digest);
    blob.touch();
    write_file(file, MappedFile(blob.path()).bytes(), executable);
    return true;
}

std::vector<fs::path> ResultSet::files() const {
    if (!fs::is_directory(entry_.path())) return {};
    std::vector<std::pair<std::time_t, fs::path>> files;
    for (const std::string& name : expand_glob(entry_.path(), "*")) {
        boost::system::error_code gone;
        files.emplace_back(fs::last_write_time(entry_.path() / name, gone), entry_.path() / name);
    }
    std::ranges::sort(files, std::greater());
    return map_each(files, [](const auto& file) { return file.second; });
}

bool ResultSet::find(const std::function<bool(const fs::path&, const Json&)>& accept) const {
    for (const fs::path& file : files()) {
        if (const Json stored = load_checked(file); stored.is_null() || !accept(file, stored)) continue;
        entry_.touch();
        boost::system::error_code gone;
        fs::last_write_time(file, std::time(nullptr), gone);
        return true;
    }
    return false;
}

fs::path ResultSet::add(const std::string& name, const Json& result) const {
    for (const fs::path& file : files() | std::views::drop(most_results_of_a_key - 1)) {
        boost::system::error_code gone;
        fs::remove(file, gone);
    }
    fs::path file = entry_.claim() / name;
    save_checked(file, result);
    return file;
}

}  // namespace relctl
