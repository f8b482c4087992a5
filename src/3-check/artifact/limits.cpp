#include "artifact/limits.hpp"

#include <algorithm>
#include <fmt/format.h>

#include "artifact/sidecar.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t most_unpacked = 64 * gibibyte;
constexpr std::uint64_t most_metadata = 16 * mebibyte;
constexpr std::uint64_t most_record = 128 * mebibyte;
constexpr std::uint64_t most_sidecar = 64 << 10;
constexpr std::uint64_t most_text = 192 * mebibyte;
constexpr std::uint64_t most_ratio = 200;

// 0 for a member that is not one of the metadata files.
std::uint64_t metadata_limit(const std::string& name) {
    if (is_record(name)) return most_record;
    const auto [top, rest] = split_once(name, "/");
    const bool is_metadata =
        rest == "PKG-INFO" ||
        (top.ends_with(".dist-info") &&
         std::ranges::contains(
             Strings{"METADATA", "WHEEL", "entry_points.txt", "variant.json", merged_builds_file}, rest));
    return is_metadata ? most_metadata : 0;
}

}  // namespace

bool is_record(const std::string& name) {
    return name.ends_with(".dist-info/RECORD") && !folder_of(name).contains('/');
}

std::uint64_t text_limit(const std::string& name, const ReadOptions& options) {
    const bool is_sidecar = name.ends_with(".json") && (base_name(name) == sidecar_name ||
                                                        std::ranges::contains(options.sidecars, name));
    return is_sidecar ? most_sidecar : metadata_limit(name);
}

void require_unpackable(std::uint64_t size) {
    if (size > most_unpacked) {
        throw PastLimit("it would unpack to too much", fmt::format("{} GiB", most_unpacked / gibibyte));
    }
}

void require_plausible_ratio(std::uint64_t packed, std::uint64_t unpacked) {
    if (unpacked > 128 * mebibyte && unpacked / most_ratio > packed) {
        throw PastLimit(fmt::format("it would unpack from {} to {} or more, like a compression bomb",
                                    format_size(packed), format_size(unpacked)),
                        fmt::format("{} times", most_ratio));
    }
}

void require_readable_text(const std::string& name, std::uint64_t size) {
    if (const std::uint64_t limit = metadata_limit(name); limit != 0 && size > limit) {
        throw PastLimit("it is " + format_size(size), fmt::format("{} MiB", limit / mebibyte));
    }
}

void MemberTally::add(const std::string& name, std::uint64_t size) {
    require_unpackable(size);
    unpacked_ += size;
    require_unpackable(unpacked_);
    if (size <= text_limit(name, options_)) text_ += size;
    if (text_ > most_text) {
        throw PastLimit("its metadata files are too large together",
                        fmt::format("{} MiB", most_text / mebibyte));
    }
}

}  // namespace relctl
