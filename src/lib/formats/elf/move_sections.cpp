// Neither patchelf nor LIEF can take bytes out of the middle of a segment.

#include "formats/elf/move_sections.hpp"

#include <cstring>
#include <elf.h>
#include <ranges>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t smallest_page = 4096;
constexpr std::uint64_t largest_page = 65536;

std::uint64_t round_up(std::uint64_t number, std::uint64_t unit) { return (number + unit - 1) / unit * unit; }

class SectionMover {
public:
    explicit SectionMover(Buffer file) : file_(std::move(file)) {
        for (Elf64_Phdr& segment : segments_) {
            if (segment.p_type != PT_LOAD) continue;
            // Older linkers ask for 2 MB, and no less could then be cut.
            segment.p_align = std::min(segment.p_align, largest_page);
            page_ = std::max(page_, segment.p_align);
        }
    }

    Buffer run(const std::vector<std::size_t>& moved, const std::map<std::uint64_t, ImportedData>& imports) {
        redirect_pointers(imports);
        for (const std::size_t index : moved) cut_out(sections_.at(index));
        drop_empty_segments();
        drop_padding();
        append_tables();
        store(section_of(SHT_DYNAMIC).sh_offset, dynamic_);
        store(header_.e_shoff, sections_);
        store(0, std::vector{header_});
        return std::move(file_);
    }

private:
    template <typename Entry>
    [[nodiscard]] std::vector<Entry> load(std::uint64_t offset, std::uint64_t size) const {
        const Bytes bytes = ByteReader(file_, "the file").slice(offset, size);
        std::vector<Entry> entries(size / sizeof(Entry));
        std::memcpy(entries.data(), bytes.data(), entries.size() * sizeof(Entry));
        return entries;
    }

    template <typename Entry>
    [[nodiscard]] std::vector<Entry> load(const Elf64_Shdr& section) const {
        return load<Entry>(section.sh_offset, section.sh_size);
    }

    template <typename Entry>
    void store(std::uint64_t offset, const std::vector<Entry>& entries) {
        const std::size_t size = entries.size() * sizeof(Entry);
        file_.resize(std::max(file_.size(), offset + size));
        std::memcpy(&file_.at(offset), entries.data(), size);
    }

    Elf64_Shdr* find_section(std::uint32_t type) {
        return find_first(sections_, [&](const Elf64_Shdr& each) { return each.sh_type == type; });
    }

    Elf64_Shdr& section_of(std::uint32_t type) {
        Elf64_Shdr* section = find_section(type);
        if (section == nullptr) throw Malformed("it lacks a section header for one of its dynamic tables");
        return *section;
    }

    Elf64_Xword& value_of(Elf64_Sxword tag) {
        Elf64_Dyn* entry = find_first(dynamic_, [&](const Elf64_Dyn& each) { return each.d_tag == tag; });
        if (entry == nullptr) throw Malformed("its dynamic table disagrees with its section headers");
        return entry->d_un.d_val;
    }

    // The library's name serves as the symbol's, so the string table need not grow.
    std::uint64_t symbol_for(const std::string& library) {
        const Elf64_Shdr& table = section_of(SHT_DYNSYM);
        const ByteReader names(Bytes(file_).subspan(sections_.at(table.sh_link).sh_offset),
                               "its string table");
        const Elf64_Dyn* needed = find_first(dynamic_, [&](const Elf64_Dyn& each) {
            return each.d_tag == DT_NEEDED && names.c_string(each.d_un.d_val) == library;
        });
        if (needed == nullptr) throw Malformed("it does not need " + library);
        const auto name = static_cast<Elf64_Word>(needed->d_un.d_val);
        if (!std::ranges::contains(added_, name, &Elf64_Sym::st_name))
            added_.push_back({.st_name = name, .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT)});
        const auto place = std::ranges::find(added_, name, &Elf64_Sym::st_name) - added_.begin();
        return (table.sh_size / sizeof(Elf64_Sym)) + static_cast<std::uint64_t>(place);
    }

    void redirect_pointers(const std::map<std::uint64_t, ImportedData>& imports) {
        const bool is_arm = header_.e_machine == EM_AARCH64;
        const std::uint64_t relative = is_arm ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE;
        const auto is_relative = [&](const Elf64_Rela& each) { return each.r_info == relative; };
        const Elf64_Shdr* table = find_first(sections_, [&](const Elf64_Shdr& each) {
            return each.sh_type == SHT_RELA && each.sh_addr == value_of(DT_RELA);
        });
        if (table == nullptr) throw Malformed("no section header leads to its relocations");
        std::vector<Elf64_Rela> relocations = load<Elf64_Rela>(*table);
        for (Elf64_Rela& each : relocations) {
            const auto import = imports.find(static_cast<std::uint64_t>(each.r_addend));
            if (!is_relative(each) || import == imports.end()) continue;
            each.r_info =
                ELF64_R_INFO(symbol_for(import->second.library), is_arm ? R_AARCH64_ABS64 : R_X86_64_64);
            each.r_addend = import->second.offset;
        }
        // The loader does not look at the types of the first DT_RELACOUNT.
        const auto others = std::ranges::stable_partition(relocations, is_relative);
        if (std::ranges::contains(dynamic_, DT_RELACOUNT, &Elf64_Dyn::d_tag))
            value_of(DT_RELACOUNT) = relocations.size() - others.size();
        store(table->sh_offset, relocations);
    }

    void clear(const Elf64_Shdr& section) {
        std::ranges::fill(std::span(file_).subspan(section.sh_offset, section.sh_size), 0);
    }

    // Only whole pages can go, as an offset and its address must agree within a page. The rest is zeroed.
    void cut_out(Elf64_Shdr& section) {
        clear(section);
        const Elf64_Shdr old = section;
        // `strip` would count one of type NOBITS to the segment of the build id.
        section = {.sh_type = SHT_PROGBITS, .sh_offset = old.sh_offset};
        const std::uint64_t cut = old.sh_size / page_ * page_;
        if (cut == 0) return;
        const std::uint64_t end = old.sh_offset + old.sh_size;
        const auto home = std::ranges::find_if(segments_, [&](const Elf64_Phdr& each) {
            return each.p_type == PT_LOAD && each.p_offset <= old.sh_offset &&
                   end <= each.p_offset + each.p_filesz;
        });
        if (home == segments_.end()) throw Malformed("its GPU code lies in no loaded segment");
        Elf64_Phdr tail = *home;
        const std::uint64_t skipped = end - home->p_offset;
        for (Elf64_Xword* start : {&tail.p_offset, &tail.p_vaddr, &tail.p_paddr}) *start += skipped;
        for (Elf64_Xword* size : {&tail.p_filesz, &tail.p_memsz}) *size -= skipped;
        home->p_filesz = home->p_memsz = old.sh_offset - home->p_offset;
        segments_.insert(std::next(home), tail);
        erase(old.sh_offset, cut);
    }

    void erase(std::uint64_t start, std::uint64_t size) {
        const auto shift = [&](Elf64_Off& offset) {
            offset -= offset > start ? std::min(offset - start, size) : 0;
        };
        for (Elf64_Phdr& each : segments_) shift(each.p_offset);
        for (Elf64_Shdr& each : sections_) shift(each.sh_offset);
        shift(header_.e_shoff);
        const auto first = file_.begin() + static_cast<std::ptrdiff_t>(start);
        file_.erase(first, first + static_cast<std::ptrdiff_t>(size));
    }

    // patchelf leaves some too. `strip` would drop them, and then put the tables at a wrong address.
    void drop_empty_segments() {
        std::erase_if(segments_, [&](const Elf64_Phdr& segment) {
            const auto stays_in_it = [&](const Elf64_Shdr& each) {
                return (each.sh_flags & SHF_ALLOC) != 0 && each.sh_addr - segment.p_vaddr < segment.p_memsz &&
                       each.sh_type != SHT_DYNSYM && each.sh_type != SHT_GNU_versym &&
                       each.sh_type != SHT_HASH;
            };
            return segment.p_type == PT_LOAD && segment.p_offset != 0 &&
                   std::ranges::none_of(sections_, stays_in_it);
        });
    }

    // The linker and patchelf have padded the file for the larger pages.
    void drop_padding() {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> used{
            {header_.e_shoff, sections_.size() * sizeof(Elf64_Shdr)}};
        for (const Elf64_Phdr& each : segments_) used.emplace_back(each.p_offset, each.p_filesz);
        for (const Elf64_Shdr& each : sections_) {
            if (each.sh_type != SHT_NOBITS) used.emplace_back(each.sh_offset, each.sh_size);
        }
        std::ranges::sort(used);
        std::uint64_t end = 0;
        std::uint64_t erased = 0;
        for (const auto& [start, size] : used) {
            const std::uint64_t gap = start > end ? (start - end) / page_ * page_ : 0;
            if (gap != 0) erase(end - erased, gap);
            erased += gap;
            end = std::max(end, start + size);
        }
    }

    template <typename Entry>
    void move_to_end(Elf64_Shdr& section, Elf64_Sxword tag, const std::vector<Entry>& entries,
                     const Elf64_Phdr& segment) {
        clear(section);
        section.sh_offset = round_up(file_.size(), alignof(Elf64_Sym));
        section.sh_size = entries.size() * sizeof(Entry);
        value_of(tag) = section.sh_addr = segment.p_vaddr + section.sh_offset - segment.p_offset;
        store(section.sh_offset, entries);
    }

    // The tables that grow get a segment of their own. It starts a page, or glibc would look for the program
    // headers in the segment before it.
    void append_tables() {
        const auto last = std::ranges::find_last(segments_, PT_LOAD, &Elf64_Phdr::p_type).begin();
        const std::uint64_t address = round_up(last->p_vaddr + last->p_memsz, page_);
        Elf64_Phdr& segment = *segments_.insert(std::next(last), {.p_type = PT_LOAD,
                                                                  .p_flags = PF_R,
                                                                  .p_offset = round_up(file_.size(), page_),
                                                                  .p_vaddr = address,
                                                                  .p_paddr = address,
                                                                  .p_align = page_});
        header_.e_phoff = segment.p_offset;
        header_.e_phnum = static_cast<Elf64_Half>(segments_.size());
        const std::uint64_t size = segments_.size() * sizeof(Elf64_Phdr);
        file_.resize(header_.e_phoff + size);

        Elf64_Shdr& symbols = section_of(SHT_DYNSYM);
        move_to_end(symbols, DT_SYMTAB, joined(load<Elf64_Sym>(symbols), added_), segment);
        if (Elf64_Shdr* versions = find_section(SHT_GNU_versym)) {
            const std::vector<Elf64_Versym> unversioned(added_.size(), VER_NDX_GLOBAL);
            move_to_end(*versions, DT_VERSYM, joined(load<Elf64_Versym>(*versions), unversioned), segment);
        }
        // The older hash table has an entry for each symbol, and their number. GNU's has only defined ones.
        if (Elf64_Shdr* hashes = find_section(SHT_HASH)) {
            std::vector<Elf64_Word> words =
                joined(load<Elf64_Word>(*hashes), std::vector<Elf64_Word>(added_.size()));
            words.at(1) += static_cast<Elf64_Word>(added_.size());
            move_to_end(*hashes, DT_HASH, words, segment);
        }
        segment.p_filesz = segment.p_memsz = file_.size() - segment.p_offset;
        for (Elf64_Phdr& each : segments_) {
            if (each.p_type == PT_PHDR)
                each = {PT_PHDR, PF_R, header_.e_phoff, address, address, size, size, alignof(Elf64_Phdr)};
        }
        store(header_.e_phoff, segments_);
    }

    Buffer file_;
    Elf64_Ehdr header_ = load<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr)).at(0);
    std::vector<Elf64_Phdr> segments_ =
        load<Elf64_Phdr>(header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr));
    std::vector<Elf64_Shdr> sections_ =
        load<Elf64_Shdr>(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
    std::vector<Elf64_Dyn> dynamic_ = load<Elf64_Dyn>(section_of(SHT_DYNAMIC));
    std::vector<Elf64_Sym> added_;
    std::uint64_t page_ = smallest_page;
};

}  // namespace

Buffer move_sections_out(Buffer file, const Strings& sections,
                         const std::map<std::uint64_t, ImportedData>& imports) {
    const ElfLayout layout = read_elf_layout(file);
    if (!std::ranges::contains(Strings{"x86_64", "aarch64"}, machine_name(layout.header)))
        throw Malformed("it is for " + machine_name(layout.header));
    std::vector<std::size_t> moved;
    for (const std::string& name : sections) {
        if (const ElfSection* section = layout.section(name))
            moved.push_back(static_cast<std::size_t>(section - layout.sections.data()));
    }
    return SectionMover(std::move(file)).run(moved, imports);
}

}  // namespace relctl
