#include "binary/loadable.hpp"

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

// Where the fields are in a chain of version records, each of which heads a chain of names.
struct VersionFormat {
    std::uint64_t first_name;
    std::uint64_t next_record;
    std::uint64_t name;
    std::uint64_t next_name;
};
constexpr VersionFormat needs_format{.first_name = 8, .next_record = 12, .name = 8, .next_name = 12};
constexpr VersionFormat definitions_format{.first_name = 12, .next_record = 16, .name = 0, .next_name = 4};

// Finds everything by address, as the loader does. Offsets and section headers may say otherwise.
class DynamicTable {
public:
    DynamicTable(Bytes file, const ElfLayout& layout, const ElfSegment& dynamic)
        : file_(file), layout_(layout) {
        const ByteReader table = loaded_at(dynamic.address, "its dynamic table");
        const std::uint64_t width = layout.header.is_64_bit ? 8 : 4;
        for (std::uint64_t at = 0;; at += 2 * width) {
            if (at + (2 * width) > dynamic.file_size || entries_.size() > most_entries) {
                throw Malformed("its dynamic table has no end");
            }
            const std::uint64_t tag = table.integer(at, width);
            if (tag == DT_NULL) break;
            entries_.emplace(tag, table.integer(at + width, width));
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
    [[nodiscard]] ByteReader loaded_at(std::uint64_t address, const char* what) const {
        const ElfSegment* home = layout_.segment_at(address);
        if (home == nullptr) throw Malformed(fmt::format("{} lies in no loaded segment", what));
        for (const ElfSegment& other : layout_.segments) {
            if (other.type == PT_LOAD && address - other.address < other.memory_size &&
                other.address - other.offset != home->address - home->offset) {
                throw Malformed(fmt::format("{} lies in two segments that overlap", what));
            }
        }
        return {home->content.subspan(address - home->address), what, layout_.header.big_endian};
    }

    [[nodiscard]] Bytes bytes_of(std::uint64_t tag, const char* what) const {
        const auto [first, end] = entries_.equal_range(tag);
        if (first == end) throw Malformed(fmt::format("{} is missing", what));
        if (first->second != std::prev(end)->second) {
            throw Malformed(fmt::format("its dynamic table gives two places for {}", what));
        }
        const ByteReader rest = loaded_at(first->second, what);
        return rest.slice(0, rest.size());
    }

    // The loader follows each chain to its end, whatever the counts beside it say.
    std::size_t count_versions(std::uint64_t tag, const VersionFormat& format, NameTable& names) const {
        if (!entries_.contains(tag)) return 0;
        const char* what = "its table of symbol versions";
        const ByteReader table(bytes_of(tag, what), what, layout_.header.big_endian);
        std::size_t count = 0;
        for (std::uint64_t record = 0, next = 1; next != 0; record += next) {
            if (table.u16(record) != 1) throw Malformed("its symbol versions are of an unknown format");
            std::uint64_t at = record + table.u32(record + format.first_name);
            for (std::uint64_t step = 1; step != 0; at += step) {
                if (++count > most_entries) throw Malformed("its symbol versions do not end");
                if (tag == DT_VERNEED) names.at(table.u32(record + 4));
                names.at(table.u32(at + format.name));
                step = table.u32(at + format.next_name);
            }
            next = table.u32(record + format.next_record);
        }
        return count;
    }

    std::optional<std::size_t> count_symbols(NameTable& names) const {
        if (!entries_.contains(DT_SYMTAB)) return 0;
        const std::size_t size = layout_.header.is_64_bit ? 24 : 16;
        const Bytes table = bytes_of(DT_SYMTAB, "its symbol table");
        const ElfSection* section =
            find_first(layout_.sections, [](const ElfSection& each) { return each.type == SHT_DYNSYM; });
        if (section != nullptr && layout_.sections.size() < SHN_LORESERVE) {
            const ByteReader symbols(table, "its symbol table", layout_.header.big_endian);
            const std::size_t count = section->content.size() / size;
            for (std::size_t i = 0; i < count; ++i) names.at(symbols.u32(i * size));
            return count;
        }
        // However many LIEF guesses, it reads no further than the first name that is outside the file.
        const ByteReader symbols(rest_of_file(table), "its symbol table", layout_.header.big_endian);
        const Bytes strings = rest_of_file(bytes_of(DT_STRTAB, "its string table"));
        const std::size_t end = as_text(strings).rfind('\0') + 1;
        NameTable any_names(strings);
        for (std::size_t at = 0; symbols.holds(at, size) && symbols.u32(at) < end; at += size) {
            any_names.at(symbols.u32(at));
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
