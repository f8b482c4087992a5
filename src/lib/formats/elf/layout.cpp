#include "formats/elf/layout.hpp"

#include <elf.h>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

Bytes part_of(const ElfReader& file, const std::string& what, std::uint64_t offset, std::uint64_t size) {
    if (size == 0) return {};
    if (file.holds(offset, size)) return file.slice(offset, size);
    throw Malformed(
        fmt::format("the file is cut off: it ends at byte {}, but {} takes {} bytes from offset {}",
                    file.size(), what, size, offset));
}

std::vector<ElfSegment> read_segments(const ElfReader& file) {
    const std::uint64_t start = file.get(0, ELF_FIELD(Ehdr, e_phoff));
    const std::uint64_t size = file.get(0, ELF_FIELD(Ehdr, e_phentsize));
    const std::uint64_t count = file.get(0, ELF_FIELD(Ehdr, e_phnum));
    if (count != 0 && size != file.size_of(ELF_PART(Phdr))) {
        throw Malformed(fmt::format("a program header has {} bytes", size));
    }
    part_of(file, "the program header table", start, size * count);
    std::vector<ElfSegment> segments;
    for (std::uint64_t at = start; at < start + (size * count); at += size) {
        ElfSegment segment{.type = file.get<std::uint32_t>(at, ELF_FIELD(Phdr, p_type)),
                           .flags = file.get<std::uint32_t>(at, ELF_FIELD(Phdr, p_flags)),
                           .offset = file.get(at, ELF_FIELD(Phdr, p_offset)),
                           .address = file.get(at, ELF_FIELD(Phdr, p_vaddr)),
                           .file_size = file.get(at, ELF_FIELD(Phdr, p_filesz)),
                           .memory_size = file.get(at, ELF_FIELD(Phdr, p_memsz)),
                           .alignment = file.get(at, ELF_FIELD(Phdr, p_align))};
        segment.content = part_of(file, "a segment", segment.offset, segment.file_size);
        segments.push_back(segment);
    }
    return segments;
}

std::vector<ElfSection> read_sections(const ElfReader& file, bool is_cubin) {
    const std::uint64_t start = file.get(0, ELF_FIELD(Ehdr, e_shoff));
    if (start == 0) return {};
    const std::uint64_t size = file.get(0, ELF_FIELD(Ehdr, e_shentsize));
    if (size != file.size_of(ELF_PART(Shdr)))
        throw Malformed(fmt::format("a section header has {} bytes", size));
    std::uint64_t count = file.get(0, ELF_FIELD(Ehdr, e_shnum));
    std::uint64_t names = file.get(0, ELF_FIELD(Ehdr, e_shstrndx));
    // Counts that overflow the header are kept in section 0.
    if (count == 0) count = std::min<std::uint64_t>(file.get(start, ELF_FIELD(Shdr, sh_size)), UINT32_MAX);
    if (names == SHN_XINDEX) names = file.get(start, ELF_FIELD(Shdr, sh_link));
    part_of(file, "the section header table", start, size * count);

    std::vector<ElfSection> sections;
    for (std::uint64_t at = start; at < start + (size * count); at += size) {
        const auto type = file.get<std::uint32_t>(at, ELF_FIELD(Shdr, sh_type));
        // Cubins have types of their own that take no room in the file. The first, for attributes, does.
        const bool is_stored = type != SHT_NOBITS && type != SHT_NULL && (!is_cubin || type <= SHT_LOPROC);
        sections.push_back({.type = type,
                            .address = file.get(at, ELF_FIELD(Shdr, sh_addr)),
                            .link = file.get<std::uint32_t>(at, ELF_FIELD(Shdr, sh_link)),
                            .content = part_of(file, "a section", file.get(at, ELF_FIELD(Shdr, sh_offset)),
                                               is_stored ? file.get(at, ELF_FIELD(Shdr, sh_size)) : 0)});
    }
    if (names == SHN_UNDEF) return sections;
    if (names >= count) throw Malformed("the table of section names does not exist");
    NameTable strings(sections[names].content);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        sections[i].name = strings.at(file.get(start + (i * size), ELF_FIELD(Shdr, sh_name)));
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
    const ElfClass elf_class{.is_64_bit = width == ELFCLASS64, .big_endian = order == ELFDATA2MSB};
    const ElfReader reader(file, "the file", elf_class);
    return {elf_class, reader.get<std::uint16_t>(0, ELF_FIELD(Ehdr, e_type)),
            reader.get<std::uint16_t>(0, ELF_FIELD(Ehdr, e_machine)),
            reader.get<std::uint32_t>(0, ELF_FIELD(Ehdr, e_version))};
}

ElfLayout read_elf_layout(Bytes file) {
    const ElfHeader header = read_elf_header(file);
    const ElfReader fields(file, "the file", header);
    return {.header = header,
            .segments = read_segments(fields),
            .sections = read_sections(fields, header.machine == EM_CUDA)};
}

std::string machine_name(const ElfHeader& header) {
    constexpr std::uint16_t machine_loongarch = 258;  // The <elf.h> of glibc 2.28 lacks it.
    const bool wide = header.is_64_bit;
    if (header.machine == EM_PPC64) return header.big_endian ? "ppc64" : "ppc64le";
    if (header.machine == EM_S390 && wide) return "s390x";
    if (!header.big_endian) {
        if (header.machine == EM_X86_64 && wide) return "x86_64";
        if (header.machine == EM_AARCH64 && wide) return "aarch64";
        if (header.machine == EM_RISCV && wide) return "riscv64";
        if (header.machine == machine_loongarch && wide) return "loongarch64";
        if (header.machine == EM_386) return "i686";
        if (header.machine == EM_ARM) return "armv7l";
    }
    return fmt::format("ELF machine {}", header.machine);
}

}  // namespace relctl
