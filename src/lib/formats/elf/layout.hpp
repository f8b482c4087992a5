#pragma once

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "formats/elf/fields.hpp"

namespace relctl {

// An ELF file's headers, proven to lie inside it. LIEF reads the rest, but it accepts a cut-off
// file, gives nothing for a section above 2 GiB, and is too slow for thousands of cubins.

struct ElfSegment {
    std::uint32_t type = 0;
    std::uint32_t flags = 0;
    std::uint64_t offset = 0;
    std::uint64_t address = 0;
    std::uint64_t file_size = 0;
    std::uint64_t memory_size = 0;
    std::uint64_t alignment = 0;
    Bytes content;
};

struct ElfSection {
    std::string_view name;
    std::uint32_t type = 0;
    std::uint64_t address = 0;
    std::uint32_t link = 0;
    Bytes content;
};

struct ElfHeader : ElfClass {
    std::uint16_t type = 0;
    std::uint16_t machine = 0;
    std::uint32_t version = 0;
};

struct ElfLayout {
    ElfHeader header;
    std::vector<ElfSegment> segments;
    std::vector<ElfSection> sections;  // These point into the file's bytes.

    [[nodiscard]] const ElfSection* section(std::string_view name) const;
    [[nodiscard]] const ElfSegment* segment(std::uint32_t type) const;
    // The loaded segment whose bytes in the file hold this address, or null.
    [[nodiscard]] const ElfSegment* segment_at(std::uint64_t address) const;
};

// Names may share their ends, but not so often that reading them all takes quadratic time.
class NameTable {
public:
    explicit NameTable(Bytes table) : table_(table, "a table of names") {}

    std::string_view at(std::uint64_t offset);  // Throws Malformed.

private:
    ByteReader table_;
    std::uint64_t total_ = 0;
};

bool has_elf_magic(Bytes file);

// Both throw Malformed.
ElfHeader read_elf_header(Bytes file);
ElfLayout read_elf_layout(Bytes file);

// As in a wheel's tag.
std::string machine_name(const ElfHeader& header);

}  // namespace relctl
