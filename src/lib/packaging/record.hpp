#pragma once

#include "base/text.hpp"

namespace relctl {

// A wheel's RECORD, which lists its members with their hashes.

struct RecordRow {
    std::string path;
    std::string hash;  // "sha256=..."
    std::string size;
};

// Throws Malformed, also if there are far more rows than the wheel has members.
std::vector<RecordRow> parse_record(std::string_view text, std::size_t members);
std::string format_record(const std::vector<RecordRow>& rows);

}  // namespace relctl
