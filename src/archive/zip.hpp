#pragma once

#include <functional>

#include "base/bytes.hpp"
#include "base/files.hpp"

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

struct ZipFlaw {
    std::string member;
    std::string message;
    bool only_pypi_minds = false;
};

struct ZipArchive {
    std::vector<ZipEntry> entries;  // These point into the archive's bytes.
    std::vector<ZipFlaw> flaws;
};

// Throws Malformed where the members cannot even be listed.
ZipArchive read_zip(Bytes file);

// The ways to unpack check the size and the CRC, and throw Malformed.
Buffer unpack(const ZipEntry& entry);

// Slower than unpack(), but holds neither the result nor, if `done_with` releases it, the input.
void unpack_in_pieces(const ZipEntry& entry, const std::function<void(Bytes)>& take,
                      const std::function<void(Bytes)>& done_with);

// Up to `count` bytes from the start, unchecked.
Buffer peek(const ZipEntry& entry, std::size_t count);

std::uint32_t crc32_of(Bytes data);

// The raw deflate stream. The same input always gives the same bytes.
Buffer deflate_bytes(Bytes data);

// Writes the entries in the order given, all with one time stamp, in seconds since 1970 in UTC.
void write_zip(AtomicFile& file, const std::vector<ZipEntry>& entries, std::int64_t time);

}  // namespace relctl
