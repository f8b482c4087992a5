#pragma once

#include "recipe/key.hpp"

namespace relctl {

// Something that a build would fetch. relctl fetches it beforehand, and the build stays offline.
struct Download {
    enum class Kind : std::uint8_t { file, git, cargo };

    Kind kind = Kind::file;
    std::string address;  // The one that the build asks for. For cargo, the path of a Cargo.lock.
    std::string hash;     // A file's SHA-256, or a commit.
    std::string tag;      // What the build calls that commit.
    std::string mirror;   // Where to fetch it in place of `address`.
};

void to_json(Json& json, const Download& download);

Type<std::vector<Download>> downloads_type();

}  // namespace relctl
