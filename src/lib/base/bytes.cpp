#include "base/bytes.hpp"

#include <fmt/format.h>
#include <memory>
#include <sys/mman.h>

#include "base/error.hpp"

namespace relctl {

Buffer reserve_buffer(std::size_t size) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    Buffer buffer;
    buffer.reserve(size);
    void* start = buffer.data();
    std::size_t length = size;
    if (size >= 2 * huge_page && std::align(4096, huge_page, start, length) != nullptr) {
        madvise(start, length, MADV_HUGEPAGE);
    }
    return buffer;
}

Buffer make_buffer(std::size_t size) {
    Buffer buffer = reserve_buffer(size);
    buffer.resize(size);
    return buffer;
}

Bytes ByteReader::slice(std::uint64_t offset, std::uint64_t length) const {
    if (!holds(offset, length)) {
        throw Malformed(fmt::format("{} ends at byte {}, but {} bytes are wanted at offset {}", what_,
                                    data_.size(), length, offset));
    }
    return data_.subspan(offset, length);
}

std::uint64_t ByteReader::integer(std::uint64_t offset, std::size_t width) const {
    const Bytes field = slice(offset, width);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value = (value << 8) | field[big_endian_ ? i : width - 1 - i];
    return value;
}

std::string_view ByteReader::c_string(std::uint64_t offset) const {
    const std::size_t end = as_text(data_).find('\0', offset);
    if (end == std::string_view::npos) {
        throw Malformed(fmt::format("{} has no end to the name at offset {}", what_, offset));
    }
    return as_text(data_).substr(offset, end - offset);
}

}  // namespace relctl
