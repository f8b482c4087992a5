#pragma once

#include "base/files.hpp"
#include "formats/zip/entry.hpp"

namespace relctl {

// Writes the entries in the order given, all with one time stamp, in seconds since 1970 in UTC.
void write_zip(AtomicFile& file, const std::vector<ZipEntry>& entries, std::int64_t time);

}  // namespace relctl
