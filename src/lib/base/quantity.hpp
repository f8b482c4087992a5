#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace relctl {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;
constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;

// "100 MB" is decimal, "100 MiB" binary, and a bare number is bytes. Throws Malformed.
std::uint64_t parse_size(std::string_view text);
std::string format_size(std::uint64_t bytes);

// "90", "90s", "30 min" or "2h", in seconds. Throws Malformed.
int parse_duration(std::string_view text);
std::string format_duration(double seconds);  // Rounded: "40 s", "12 min" or "5.5 h".

// The Kth of N parts of some work.
struct Share {
    unsigned number = 1;  // From 1.
    unsigned count = 1;

    static Share parse(std::string_view text);  // "2/8". Throws Malformed.
    [[nodiscard]] std::string text() const;
};

}  // namespace relctl
