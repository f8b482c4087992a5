#pragma once

#include "formats/zip/entry.hpp"

namespace relctl {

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

}  // namespace relctl
