#pragma once

#include <string>

#include "base/bytes.hpp"

namespace relctl {

// relctl reads and writes ZIP records itself. Libraries forgive what PyPI refuses, and libarchive
// always writes data descriptors, which PyPI refuses too.

constexpr std::uint16_t zip_stored = 0;
constexpr std::uint16_t zip_deflated = 8;
constexpr std::uint64_t see_zip64 = 0xffffffff;  // In a field whose value is in a ZIP64 record.
constexpr std::size_t most_members = 1000000;

struct ZipEntry {
    std::string name;
    std::uint32_t mode = 0100644;
    std::uint16_t method = zip_stored;
    std::uint32_t crc = 0;
    std::uint64_t size = 0;
    Bytes packed;

    [[nodiscard]] bool is_folder() const { return name.ends_with('/'); }
    [[nodiscard]] bool is_symlink() const { return (mode & 0170000) == 0120000; }
    [[nodiscard]] bool is_executable() const { return (mode & 0111) != 0; }
};

}  // namespace relctl
