#include "formats/elf/references.hpp"

#include <elf.h>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

// lea disp32(%rip), REGISTER
bool x86_code_refers_to(const ElfSection& section, const std::set<std::uint64_t>& addresses) {
    const ByteReader code(section.content, "the code");
    for (std::uint64_t at = 0; code.holds(at, 6); ++at) {
        if (section.content[at] != 0x8d || (section.content[at + 1] & 0xc7) != 0x05) continue;
        const std::int64_t distance = static_cast<std::int32_t>(code.u32(at + 2));
        if (addresses.contains(section.address + at + 6 + static_cast<std::uint64_t>(distance))) return true;
    }
    return false;
}

// adrp REGISTER, PAGE, and soon after: add ANY, REGISTER, OFFSET
bool arm_code_refers_to(const ElfSection& section, const std::set<std::uint64_t>& addresses) {
    constexpr std::uint64_t most_apart = 256;
    const ByteReader code(section.content, "the code");
    for (std::uint64_t at = 0; code.holds(at, 4); at += 4) {
        const std::uint32_t adrp = code.u32(at);
        if ((adrp & 0x9f000000) != 0x90000000) continue;
        const std::uint32_t field = ((adrp >> 3) & 0x1ffffc) | ((adrp >> 29) & 3);
        const std::int64_t pages = static_cast<std::int32_t>(field << 11) >> 11;
        const std::uint64_t page =
            ((section.address + at) & ~0xfffULL) + static_cast<std::uint64_t>(pages * 4096);
        for (std::uint64_t next = at + 4; next < at + most_apart && code.holds(next, 4); next += 4) {
            const std::uint32_t add = code.u32(next);
            if ((add & 0xffc00000) == 0x91000000 && ((add >> 5) & 31) == (adrp & 31) &&
                addresses.contains(page + ((add >> 10) & 0xfff)))
                return true;
        }
    }
    return false;
}

}  // namespace

std::map<std::uint64_t, std::uint64_t> relative_pointers(const ElfLayout& layout) {
    const ElfSection* table = layout.section(".rela.dyn");
    if (table == nullptr || !layout.header.is_64_bit) return {};
    const std::uint64_t relative =
        layout.header.machine == EM_AARCH64 ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
    const ElfReader relocations(table->content, "the relocations", layout.header);
    std::map<std::uint64_t, std::uint64_t> pointers;
    for (std::uint64_t at = 0; relocations.holds(at, sizeof(Elf64_Rela)); at += sizeof(Elf64_Rela)) {
        if (relocations.get(at, ELF_FIELD(Rela, r_info)) == relative)
            pointers[relocations.get(at, ELF_FIELD(Rela, r_offset))] =
                relocations.get(at, ELF_FIELD(Rela, r_addend));
    }
    return pointers;
}

std::vector<ExportedSymbol> exported_symbols(const ElfLayout& layout) {
    const ElfSection* table =
        find_first(layout.sections, [](const ElfSection& each) { return each.type == SHT_DYNSYM; });
    if (table == nullptr || table->link >= layout.sections.size())
        throw Malformed("no section header leads to its symbols");
    NameTable names(layout.sections[table->link].content);
    const ElfReader symbols(table->content, "its symbol table", layout.header);
    const std::size_t size = symbols.size_of(ELF_PART(Sym));
    std::vector<ExportedSymbol> exported;
    for (std::uint64_t at = 0; symbols.holds(at, size); at += size) {
        const std::uint64_t info = symbols.get(at, ELF_FIELD(Sym, st_info));
        const std::uint64_t section = symbols.get(at, ELF_FIELD(Sym, st_shndx));
        if (section == SHN_UNDEF || section == SHN_ABS || ELF64_ST_BIND(info) == STB_LOCAL ||
            ELF64_ST_TYPE(info) == STT_TLS)
            continue;
        exported.push_back({.name = std::string(names.at(symbols.get(at, ELF_FIELD(Sym, st_name)))),
                            .address = symbols.get(at, ELF_FIELD(Sym, st_value)),
                            .is_weak = ELF64_ST_BIND(info) != STB_GLOBAL});
    }
    return exported;
}

bool code_refers_to(const ElfLayout& layout, const std::set<std::uint64_t>& addresses) {
    const ElfSection* text = layout.section(".text");
    if (text == nullptr) return false;
    return layout.header.machine == EM_AARCH64 ? arm_code_refers_to(*text, addresses)
                                               : x86_code_refers_to(*text, addresses);
}

}  // namespace relctl
