#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace relctl {

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::vector<std::uint8_t>;

inline Bytes as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A zeroed buffer, on huge pages when it is large: page faults otherwise cost as much as inflating.
Buffer make_buffer(std::size_t size);
Buffer reserve_buffer(std::size_t size);  // The same, but empty.

// Reads that throw Malformed, with the offset, instead of leaving the data.
class ByteReader {
public:
    ByteReader(Bytes data, const char* what, bool big_endian = false)
        : data_(data), what_(what), big_endian_(big_endian) {}

    [[nodiscard]] std::size_t size() const { return data_.size(); }
    [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t length) const {
        return offset <= data_.size() && length <= data_.size() - offset;
    }
    [[nodiscard]] Bytes slice(std::uint64_t offset, std::uint64_t length) const;
    [[nodiscard]] std::uint64_t integer(std::uint64_t offset, std::size_t width) const;
    [[nodiscard]] std::uint8_t u8(std::uint64_t offset) const { return slice(offset, 1)[0]; }
    [[nodiscard]] std::uint16_t u16(std::uint64_t offset) const {
        return static_cast<std::uint16_t>(integer(offset, 2));
    }
    [[nodiscard]] std::uint32_t u32(std::uint64_t offset) const {
        return static_cast<std::uint32_t>(integer(offset, 4));
    }
    [[nodiscard]] std::uint64_t u64(std::uint64_t offset) const { return integer(offset, 8); }
    [[nodiscard]] std::string_view c_string(std::uint64_t offset) const;

private:
    Bytes data_;
    const char* what_;
    bool big_endian_;
};

}  // namespace relctl
