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

}  // namespace relctl
