#pragma once

#include <cstddef>
#include <elf.h>

#include "base/bytes.hpp"

namespace relctl {

// <elf.h> has two structs for each part of a file, one for each class. A file may also be cut off, or be
// in the other byte order, so its bytes are never cast to them: they only say where each field is.

struct ElfField {
    std::size_t offset_32;
    std::size_t size_32;
    std::size_t offset_64;
    std::size_t size_64;
};

// ELF_FIELD(Shdr, sh_size)
#define ELF_FIELD(part, field)                                                                     \
    ElfField {                                                                                     \
        offsetof(Elf32_##part, field), sizeof(Elf32_##part::field), offsetof(Elf64_##part, field), \
            sizeof(Elf64_##part::field)                                                            \
    }

// ELF_PART(Shdr) is a field that spans the whole struct.
#define ELF_PART(part) \
    ElfField { 0, sizeof(Elf32_##part), 0, sizeof(Elf64_##part) }

struct ElfClass {
    bool is_64_bit = false;
    bool big_endian = false;

    [[nodiscard]] std::size_t offset_of(const ElfField& field) const {
        return is_64_bit ? field.offset_64 : field.offset_32;
    }
    [[nodiscard]] std::size_t size_of(const ElfField& field) const {
        return is_64_bit ? field.size_64 : field.size_32;
    }
};

class ElfReader : public ByteReader {
public:
    ElfReader(Bytes data, const char* what, ElfClass elf_class)
        : ByteReader(data, what, elf_class.big_endian), class_(elf_class) {}

    [[nodiscard]] std::size_t size_of(const ElfField& field) const { return class_.size_of(field); }

    // A field of the struct that starts at `start`.
    template <typename Integer = std::uint64_t>
    [[nodiscard]] Integer get(std::uint64_t start, const ElfField& field) const {
        return static_cast<Integer>(integer(start + class_.offset_of(field), size_of(field)));
    }

private:
    ElfClass class_;
};

}  // namespace relctl
