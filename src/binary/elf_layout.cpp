#include "binary/elf_layout.hpp"

#include <elf.h>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

// Reads a field whose place and width depend on the file's class.
class Fields {
public:
    Fields(Bytes bytes, const ElfHeader& header)
        : reader(bytes, "the file", header.big_endian), wide_(header.is_64_bit) {}

    [[nodiscard]] std::uint64_t pick(std::uint64_t narrow, std::uint64_t wide) const {
        return wide_ ? wide : narrow;
    }
    [[nodiscard]] std::uint64_t word(std::uint64_t base, std::uint64_t narrow, std::uint64_t wide) const {
        return reader.integer(base + pick(narrow, wide), pick(4, 8));
    }
    [[nodiscard]] Bytes table(const std::string& what, std::uint64_t offset, std::uint64_t size) const {
        if (size == 0) return {};
        if (reader.holds(offset, size)) return reader.slice(offset, size);
        throw Malformed(
            fmt::format("the file is cut off: it ends at byte {}, but {} takes {} bytes from offset {}",
                        reader.size(), what, size, offset));
    }

    ByteReader reader;

private:
    bool wide_;
};

std::vector<ElfSegment> read_segments(const Fields& file) {
    const std::uint64_t start = file.word(0, 28, 32);
    const std::uint64_t size = file.reader.u16(file.pick(42, 54));
    const std::uint64_t count = file.reader.u16(file.pick(44, 56));
    if (count != 0 && size != file.pick(32, 56)) {
        throw Malformed(fmt::format("a program header has {} bytes", size));
    }
    std::vector<ElfSegment> segments;
    for (std::uint64_t at = 0; at < file.table("the program header table", start, size * count).size();
         at += size) {
        const std::uint64_t base = start + at;
        ElfSegment segment{.type = file.reader.u32(base),
                           .flags = file.reader.u32(base + file.pick(24, 4)),
                           .offset = file.word(base, 4, 8),
                           .address = file.word(base, 8, 16),
                           .file_size = file.word(base, 16, 32),
                           .memory_size = file.word(base, 20, 40),
                           .alignment = file.word(base, 28, 48)};
        segment.content = file.table("a segment", segment.offset, segment.file_size);
        segments.push_back(segment);
    }
    return segments;
}

std::vector<ElfSection> read_sections(const Fields& file, bool is_cubin) {
    const std::uint64_t start = file.word(0, 32, 40);
    if (start == 0) return {};
    const std::uint64_t size = file.reader.u16(file.pick(46, 58));
    if (size != file.pick(40, 64)) throw Malformed(fmt::format("a section header has {} bytes", size));
    std::uint64_t count = file.reader.u16(file.pick(48, 60));
    std::uint64_t names = file.reader.u16(file.pick(50, 62));
    // Counts that overflow the header are kept in section 0.
    if (count == 0) count = std::min<std::uint64_t>(file.word(start, 20, 32), UINT32_MAX);
    if (names == SHN_XINDEX) names = file.reader.u32(start + file.pick(24, 40));
    std::ignore = file.table("the section header table", start, size * count);
    std::vector<ElfSection> sections;
    for (std::uint64_t base = start; base < start + (size * count); base += size) {
        const std::uint32_t type = file.reader.u32(base + 4);
        // Cubins have types of their own that take no room in the file.
        const bool is_stored = type != SHT_NOBITS && type != SHT_NULL && (!is_cubin || type < SHT_LOPROC);
        sections.push_back({.type = type,
                            .address = file.word(base, 12, 16),
                            .link = file.reader.u32(base + file.pick(24, 40)),
                            .content = file.table("a section", file.word(base, 16, 24),
                                                  is_stored ? file.word(base, 20, 32) : 0)});
    }
    if (names == SHN_UNDEF) return sections;
    if (names >= count) throw Malformed("the table of section names does not exist");
    NameTable strings(sections[names].content);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        sections[i].name = strings.at(file.reader.u32(start + (i * size)));
    }
    return sections;
}

}  // namespace

std::string_view NameTable::at(std::uint64_t offset) {
    const std::string_view name = table_.c_string(offset);
    total_ += name.size();
    if (total_ > (table_.size() * 8) + mebibyte) {
        throw Malformed("its names overlap far more than a linker's would");
    }
    return name;
}

const ElfSection* ElfLayout::section(std::string_view name) const {
    return find_first(sections, [&](const ElfSection& section) { return section.name == name; });
}

const ElfSegment* ElfLayout::segment(std::uint32_t type) const {
    return find_first(segments, [&](const ElfSegment& segment) { return segment.type == type; });
}

const ElfSegment* ElfLayout::segment_at(std::uint64_t address) const {
    return find_first(segments, [&](const ElfSegment& segment) {
        return segment.type == PT_LOAD && address >= segment.address &&
               address - segment.address < segment.file_size;
    });
}

bool has_elf_magic(Bytes file) { return as_text(file).starts_with(ELFMAG); }

ElfHeader read_elf_header(Bytes file) {
    const ByteReader identity(file, "the file");
    const std::uint8_t width = identity.u8(EI_CLASS);
    const std::uint8_t order = identity.u8(EI_DATA);
    if (!has_elf_magic(file) || (width != ELFCLASS32 && width != ELFCLASS64) ||
        (order != ELFDATA2LSB && order != ELFDATA2MSB)) {
        throw Malformed("its ELF header names no known class or byte order");
    }
    const ByteReader reader(file, "the file", order == ELFDATA2MSB);
    return {.is_64_bit = width == ELFCLASS64,
            .big_endian = order == ELFDATA2MSB,
            .type = reader.u16(16),
            .machine = reader.u16(18),
            .version = reader.u32(20)};
}

ElfLayout read_elf_layout(Bytes file) {
    const ElfHeader header = read_elf_header(file);
    const Fields fields(file, header);
    return {.header = header,
            .segments = read_segments(fields),
            .sections = read_sections(fields, header.machine == EM_CUDA)};
}

}  // namespace relctl
