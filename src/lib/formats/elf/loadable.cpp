// Walks a file's tables as the system's loader would: by address, and along each chain to its end. Tools
// go by section headers and counts, which a patched or damaged file may have wrong, so a file can look
// sound to them and still not load.

#include "formats/elf/loadable.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <map>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr std::size_t most_segments = 128;
constexpr std::size_t most_entries = 10000;
constexpr std::size_t most_search_folders = 1000;

void check_segments(const ElfLayout& layout) {
    if (layout.segments.size() > most_segments) {
        throw PastLimit(fmt::format("it has {} segments", layout.segments.size()),
                        counted(most_segments, "segment"));
    }
    for (const ElfSegment& segment : layout.segments) {
        if (segment.type != PT_LOAD) continue;
        if (segment.alignment > 1 && (segment.address - segment.offset) % segment.alignment != 0) {
            throw Malformed(fmt::format(
                "a PT_LOAD has offset {:#x} and address {:#x}, which differ modulo its alignment {:#x}",
                segment.offset, segment.address, segment.alignment));
        }
        if (segment.file_size > segment.memory_size) {
            throw Malformed("a PT_LOAD is larger in the file than in memory");
        }
    }
    if (layout.segment(PT_LOAD) == nullptr) throw Malformed("it has no segment to load");
    if (std::ranges::count(layout.segments, PT_DYNAMIC, &ElfSegment::type) > 1) {
        throw Malformed("it has two dynamic tables");
    }
}

// The fields of a chain of version entries, each of which heads a chain of names.
struct VersionFormat {
    ElfField revision;
    ElfField first_name;
    ElfField next_entry;
    ElfField name;
    ElfField next_name;
};

constexpr VersionFormat needs_format{.revision = ELF_FIELD(Verneed, vn_version),
                                     .first_name = ELF_FIELD(Verneed, vn_aux),
                                     .next_entry = ELF_FIELD(Verneed, vn_next),
                                     .name = ELF_FIELD(Vernaux, vna_name),
                                     .next_name = ELF_FIELD(Vernaux, vna_next)};
constexpr VersionFormat definitions_format{.revision = ELF_FIELD(Verdef, vd_version),
                                           .first_name = ELF_FIELD(Verdef, vd_aux),
                                           .next_entry = ELF_FIELD(Verdef, vd_next),
                                           .name = ELF_FIELD(Verdaux, vda_name),
                                           .next_name = ELF_FIELD(Verdaux, vda_next)};

// Finds everything by address, as the loader does. Offsets and section headers may say otherwise.
class DynamicTable {
public:
    DynamicTable(Bytes file, const ElfLayout& layout, const ElfSegment& dynamic)
        : file_(file), layout_(layout) {
        const ElfReader table = loaded_at(dynamic.address, "its dynamic table");
        const std::uint64_t size = table.size_of(ELF_PART(Dyn));
        for (std::uint64_t at = 0;; at += size) {
            if (at + size > dynamic.file_size || entries_.size() > most_entries) {
                throw Malformed("its dynamic table has no end");
            }
            const std::uint64_t tag = table.get(at, ELF_FIELD(Dyn, d_tag));
            if (tag == DT_NULL) break;
            entries_.emplace(tag, table.get(at, ELF_FIELD(Dyn, d_un)));
        }
    }

    [[nodiscard]] DynamicCounts check() const {
        NameTable names(bytes_of(DT_STRTAB, "its string table"));
        for (const auto& [tag, value] : entries_) {
            if (tag == DT_NEEDED || tag == DT_SONAME) names.at(value);
            if ((tag == DT_RPATH || tag == DT_RUNPATH) &&
                std::cmp_greater_equal(std::ranges::count(names.at(value), ':'), most_search_folders)) {
                throw PastLimit("its search path is too long", counted(most_search_folders, "folder"));
            }
            if (tag == DT_VERSYM || tag == DT_HASH || tag == DT_GNU_HASH) {
                std::ignore = bytes_of(tag, "a symbol table");
            }
        }
        std::ignore = count_versions(DT_VERDEF, definitions_format, names);
        return {.needed = entries_.count(DT_NEEDED),
                .version_needs = count_versions(DT_VERNEED, needs_format, names),
                .symbols = count_symbols(names)};
    }

private:
    [[nodiscard]] ElfReader loaded_at(std::uint64_t address, const char* what) const {
        const ElfSegment* home = layout_.segment_at(address);
        if (home == nullptr) {
            home = find_first(layout_.segments, [&](const ElfSegment& each) {
                return each.type == PT_LOAD && address - each.address < mapped_part_of(each).size();
            });
        }
        if (home == nullptr) throw Malformed(fmt::format("{} lies in no loaded segment", what));
        for (const ElfSegment& other : layout_.segments) {
            if (other.type == PT_LOAD && address - other.address < other.memory_size &&
                other.address - other.offset != home->address - home->offset) {
                throw Malformed(fmt::format("{} lies in two segments that overlap", what));
            }
        }
        return {mapped_part_of(*home).subspan(address - home->address), what, layout_.header};
    }

    // Pages are mapped whole. The loader zeroes the rest of the last one only for a segment that goes on in
    // memory.
    [[nodiscard]] Bytes mapped_part_of(const ElfSegment& segment) const {
        constexpr std::uint64_t page = 4096;
        if (segment.memory_size > segment.file_size || segment.content.empty()) return segment.content;
        const Bytes rest = rest_of_file(segment.content);
        const std::uint64_t end = (segment.offset + segment.file_size + page - 1) / page * page;
        return rest.first(std::min<std::uint64_t>(rest.size(), end - segment.offset));
    }

    [[nodiscard]] Bytes bytes_of(std::uint64_t tag, const char* what) const {
        const auto [first, end] = entries_.equal_range(tag);
        if (first == end) throw Malformed(fmt::format("{} is missing", what));
        if (first->second != std::prev(end)->second) {
            throw Malformed(fmt::format("its dynamic table gives two places for {}", what));
        }
        const ElfReader rest = loaded_at(first->second, what);
        return rest.slice(0, rest.size());
    }

    // The loader follows each chain to its end, whatever the counts beside it say.
    std::size_t count_versions(std::uint64_t tag, const VersionFormat& format, NameTable& names) const {
        if (!entries_.contains(tag)) return 0;
        const char* what = "its table of symbol versions";
        const ElfReader table(bytes_of(tag, what), what, layout_.header);
        std::size_t count = 0;
        for (std::uint64_t entry = 0, next = 1; next != 0; entry += next) {
            if (table.get(entry, format.revision) != VER_DEF_CURRENT)
                throw Malformed("its symbol versions are of an unknown format");
            std::uint64_t at = entry + table.get(entry, format.first_name);
            for (std::uint64_t step = 1; step != 0; at += step) {
                if (++count > most_entries) throw Malformed("its symbol versions do not end");
                if (tag == DT_VERNEED) names.at(table.get(entry, ELF_FIELD(Verneed, vn_file)));
                names.at(table.get(at, format.name));
                step = table.get(at, format.next_name);
            }
            next = table.get(entry, format.next_entry);
        }
        return count;
    }

    std::optional<std::size_t> count_symbols(NameTable& names) const {
        if (!entries_.contains(DT_SYMTAB)) return 0;
        const std::size_t size = layout_.header.size_of(ELF_PART(Sym));
        constexpr auto name = ELF_FIELD(Sym, st_name);
        const Bytes table = bytes_of(DT_SYMTAB, "its symbol table");
        const ElfSection* section =
            find_first(layout_.sections, [](const ElfSection& each) { return each.type == SHT_DYNSYM; });
        if (section != nullptr && layout_.sections.size() < SHN_LORESERVE) {
            const ElfReader symbols(table, "its symbol table", layout_.header);
            const std::size_t count = section->content.size() / size;
            for (std::size_t i = 0; i < count; ++i) names.at(symbols.get(i * size, name));
            return count;
        }
        // However many LIEF guesses, it reads no further than the first name that is outside the file.
        const ElfReader symbols(rest_of_file(table), "its symbol table", layout_.header);
        const Bytes strings = rest_of_file(bytes_of(DT_STRTAB, "its string table"));
        const std::size_t end = as_text(strings).rfind('\0') + 1;
        NameTable any_names(strings);
        for (std::size_t at = 0; symbols.holds(at, size) && symbols.get(at, name) < end; at += size) {
            any_names.at(symbols.get(at, name));
        }
        return std::nullopt;
    }

    [[nodiscard]] Bytes rest_of_file(Bytes part) const {
        return file_.subspan(static_cast<std::size_t>(part.data() - file_.data()));
    }

    Bytes file_;
    const ElfLayout& layout_;
    std::multimap<std::uint64_t, std::uint64_t> entries_;
};

}  // namespace

std::optional<DynamicCounts> require_loadable(Bytes file, const ElfLayout& layout) {
    check_segments(layout);
    if (const ElfSegment* dynamic = layout.segment(PT_DYNAMIC)) {
        return DynamicTable(file, layout, *dynamic).check();
    }
    if (layout.header.type == ET_DYN) throw Malformed("it is a shared library with no dynamic table");
    return std::nullopt;
}

}  // namespace relctl
