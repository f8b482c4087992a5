#include "formats/pe/sections.hpp"

#include <algorithm>

namespace relctl {

bool has_pe_magic(Bytes file) {
    const ByteReader reader(file, "the file");
    if (!as_text(file).starts_with("MZ") || !reader.holds(0x3c, 4) || !reader.holds(reader.u32(0x3c), 4))
        return false;
    return as_text(reader.slice(reader.u32(0x3c), 4)) == std::string_view("PE\0\0", 4);
}

Bytes pe_section(Bytes file, std::string_view name) {
    constexpr std::uint64_t file_header_size = 24;
    constexpr std::uint64_t section_header_size = 40;
    const ByteReader reader(file, "the file");
    const std::uint64_t header = reader.u32(0x3c);
    const std::uint64_t table = header + file_header_size + reader.u16(header + 20);
    for (std::uint64_t index = 0; index < reader.u16(header + 6); ++index) {
        const std::uint64_t at = table + (index * section_header_size);
        const std::string_view own = as_text(reader.slice(at, 8));
        // Its size in the file is rounded up, and its size in memory is not.
        if (own.substr(0, own.find('\0')) == name)
            return reader.slice(reader.u32(at + 20), std::min(reader.u32(at + 8), reader.u32(at + 16)));
    }
    return {};
}

}  // namespace relctl
