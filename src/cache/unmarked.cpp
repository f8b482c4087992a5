#include "cache/unmarked.hpp"

#include <boost/crc.hpp>
#include <boost/filesystem/exception.hpp>
#include <fmt/format.h>

#include "base/json.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

bool is_hex(std::string_view text, std::size_t length) {
    return text.size() == length && consists_of(text, "0123456789abcdef");
}

bool has_hex_suffix(const std::string& name) {
    return name.contains('-') && is_hex(name.substr(name.rfind('-') + 1), 12);
}

bool is_empty_file(const fs::path& path) { return fs::is_regular_file(path) && fs::is_empty(path); }

bool is_result_folder(const fs::path& folder) {
    if (!is_hex(folder.filename().string(), 64) || !fs::is_directory(folder)) return false;
    const Strings names = names_in(folder);
    return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
        return load_checked(folder / name).has_value();
    });
}

bool ends_in_own_crc(const fs::path& path) {
    if (!fs::is_regular_file(path) || fs::file_size(path) < 8) return false;
    const MappedFile file(path);
    boost::crc_32_type crc;
    crc.process_bytes(file.bytes().data(), file.bytes().size() - 8);
    return as_text(file.bytes().last(8)) == fmt::format("{:08x}", crc.checksum());
}

}  // namespace

const std::set<std::string>& UnmarkedEntries::blobs_of_results() {
    if (blobs_) return *blobs_;
    std::set<std::string>& blobs = blobs_.emplace();
    for (const CacheEntry& entry : CacheEntry::all_in(Section::results)) {
        for (const std::string& name : names_in(entry.path())) {
            const Json result = Json::parse(load_checked(entry.path() / name).value_or("{}"), nullptr, false);
            if (!result.contains("outputs")) continue;
            for (const Json& digest : result["outputs"]) blobs.insert(digest.get<std::string>());
        }
    }
    return blobs;
}

bool UnmarkedEntries::was_made_by_relctl(const CacheEntry& entry) try {
    const fs::path path = entry.path();
    const std::string& name = entry.name();
    const auto had_lock = [&] { return is_empty_file(path.string() + ".lock"); };
    if (fs::is_symlink(path)) return false;
    switch (entry.section()) {
        case Section::blobs:
            return is_hex(name, 64) && blobs_of_results().contains(name);
        case Section::results:
            return is_result_folder(path);
        case Section::history:
        case Section::probes:
            return is_hex(name, 64) && load_checked(path).has_value();
        case Section::loads:
            return is_hex(name, 64) && is_empty_file(path);
        case Section::deflated:
            return name.size() == 43 && ends_in_own_crc(path);
        case Section::work:
            return has_hex_suffix(name) && is_empty_file(path / "lock");
        case Section::builders:
            return has_hex_suffix(name) && had_lock() && fs::exists(path / "root/opt/builder");
        case Section::python:
            return is_hex(name, 16) && had_lock() && fs::exists(path / "sitecustomize.py");
        case Section::tools:
            return had_lock() && (fs::exists(path / "conda-meta") || fs::exists(path / "bin/micromamba"));
    }
    return false;
} catch (const fs::filesystem_error&) {
    return false;  // It cannot be read, or another run has just removed it.
}

}  // namespace relctl
