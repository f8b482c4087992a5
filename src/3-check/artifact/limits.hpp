#pragma once

#include "artifact/read.hpp"

namespace relctl {

// A larger member is not held in memory unless the rules need its content.
constexpr std::uint64_t stream_above = 64 * mebibyte;

// How large a member may be for the rules to get its text. 0 if they never need it.
std::uint64_t text_limit(const std::string& name, const ReadOptions& options);
bool is_record(const std::string& name);

// The limits are far above real use, and docs/rules.md states them. These throw PastLimit.

void require_unpackable(std::uint64_t size);
void require_plausible_ratio(std::uint64_t packed, std::uint64_t unpacked);
void require_readable_text(const std::string& name, std::uint64_t size);

// Adds up what an archive's members will take once unpacked, and the text that will be kept of them.
class MemberTally {
public:
    explicit MemberTally(const ReadOptions& options) : options_(options) {}

    void add(const std::string& name, std::uint64_t size);
    [[nodiscard]] std::uint64_t unpacked() const { return unpacked_; }

private:
    const ReadOptions& options_;
    std::uint64_t unpacked_ = 0;
    std::uint64_t text_ = 0;
};

constexpr std::uint64_t pypi_size_limit = 100 * mebibyte;

// PyPI takes this for a compression bomb.
inline bool exceeds_pypi_ratio(std::uint64_t packed, std::uint64_t unpacked) {
    return unpacked > 64 * mebibyte && unpacked > packed * 50;
}

}  // namespace relctl
