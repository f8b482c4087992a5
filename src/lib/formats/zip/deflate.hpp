#pragma once

#include <functional>

#include "formats/zip/entry.hpp"

namespace relctl {

// The ways to unpack check the size and the CRC, and throw Malformed.
Buffer unpack(const ZipEntry& entry);

// Slower than unpack(), but holds neither the result nor, if `done_with` releases it, the input.
void unpack_in_pieces(const ZipEntry& entry, const std::function<void(Bytes)>& take,
                      const std::function<void(Bytes)>& done_with);

// Up to `count` bytes from the start, unchecked.
Buffer peek(const ZipEntry& entry, std::size_t count);

std::uint32_t crc32_of(Bytes data);

constexpr int usual_deflate_level = 6;

// The raw deflate stream. The same input always gives the same bytes.
Buffer deflate_bytes(Bytes data, int level = usual_deflate_level);

// Hands over a gzip file's content in pieces. Unlike libarchive it checks the CRC, and throws Malformed.
void gunzip_in_pieces(Bytes file, const std::function<void(Bytes)>& take);

}  // namespace relctl
