#include "formats/pe/sections.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t size_in_file = 16;
constexpr std::uint64_t offset_in_file = 20;

// The offset of its header. LIEF takes a file that is cut off, or has endless sections, so that is seen here.
std::optional<std::uint64_t> find_section(const ByteReader& reader, std::string_view name) {
    constexpr std::uint64_t file_header_size = 24;
    constexpr std::uint64_t section_header_size = 40;
    const std::uint64_t header = reader.u32(0x3c);
    const std::uint64_t table = header + file_header_size + reader.u16(header + 20);
    std::optional<std::uint64_t> found;
    std::uint64_t total = 0;
    for (std::uint64_t index = 0; index < reader.u16(header + 6); ++index) {
        const std::uint64_t at = table + (index * section_header_size);
        const std::string_view own = as_text(reader.slice(at, 8));
        const std::uint64_t size = reader.u32(at + size_in_file);
        if (size != 0 && !reader.holds(reader.u32(at + offset_in_file), size))
            throw Malformed("the file is cut off, inside one of its sections");
        if (!found && own.substr(0, own.find('\0')) == name) found = at;
        total += size;
    }
    if (total > reader.size()) throw Malformed("its sections overlap");
    return found;
}

}  // namespace

bool has_pe_magic(Bytes file) {
    const ByteReader reader(file, "the file");
    if (!as_text(file).starts_with("MZ") || !reader.holds(0x3c, 4) || !reader.holds(reader.u32(0x3c), 4))
        return false;
    return as_text(reader.slice(reader.u32(0x3c), 4)) == std::string_view("PE\0\0", 4);
}

Bytes pe_section(Bytes file, std::string_view name) {
    const ByteReader reader(file, "the file");
    const std::optional<std::uint64_t> at = find_section(reader, name);
    if (!at) return {};
    // Its size in the file is rounded up, and its size in memory is not.
    return reader.slice(reader.u32(*at + offset_in_file),
                        std::min(reader.u32(*at + 8), reader.u32(*at + size_in_file)));
}

void empty_pe_section(Buffer& file, std::string_view name) {
    if (const std::optional<std::uint64_t> at = find_section(ByteReader(file, "the file"), name))
        std::ranges::fill(std::span(file).subspan(*at + size_in_file, 4), 0);
}

}  // namespace relctl
