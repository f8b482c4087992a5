#pragma once

#include <functional>

#include "base/files.hpp"

namespace relctl {

struct TarEntry {
    enum class Kind : std::uint8_t { file, folder, symlink, hard_link, other };

    std::string name;
    Kind kind = Kind::file;
    bool executable = false;
    bool sparse = false;
    std::uint64_t size = 0;
    std::string link;
};

// Fills a buffer with the entry's next bytes, and returns how many there were.
using TarData = std::function<std::size_t(std::span<std::uint8_t>)>;

// Reads tar, gzipped or not. Throws Malformed.
void read_tar(Bytes file, const std::function<void(const TarEntry&, const TarData&)>& visit);

// Unpacks the folder at the top of the archive as `destination`. Nothing is written outside it.
void extract_tar(const fs::path& archive, const fs::path& destination);

struct TarTree {
    fs::path folder;
    std::string name;  // In the archive. Empty for the top.
    std::function<bool(const std::string&)> skip;
};

// Owners, modes and times are fixed, so the same files give the same bytes. With no `time`, each file
// keeps its own. A name that ends in .gz is gzipped.
void write_tar(const fs::path& archive, const std::vector<TarTree>& trees, std::optional<std::int64_t> time);

}  // namespace relctl
