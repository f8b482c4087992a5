#include "formats/zip/reader.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <set>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/zip/entry.hpp"

namespace relctl {
namespace {

constexpr std::uint16_t flag_encrypted = 1;
constexpr std::uint16_t flag_utf8_name = 0x800;
constexpr std::uint16_t flag_descriptor = 8;

struct Directory {
    std::uint64_t count = 0;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::uint64_t end = 0;  // Where the end records start.
};

struct Record {
    ZipEntry entry;
    std::uint16_t flags = 0;
    std::uint64_t packed_size = 0;
    std::uint64_t offset = 0;
};

class ZipParser {
public:
    explicit ZipParser(Bytes file) : bytes_(file), file_(file, "the archive") {}

    ZipArchive parse() {
        std::vector<Record> records = read_directory(read_end());
        std::ranges::stable_sort(records, {}, &Record::offset);
        std::uint64_t expected = shift_;
        for (Record& record : records) {
            // Members that share bytes are how an archive of a few kilobytes unpacks to terabytes.
            if (record.offset < expected) {
                throw Malformed(fmt::format("the data of {} overlaps another member's", record.entry.name));
            }
            note_gap(expected, record.offset);
            expected = read_local(record);
            result_.entries.push_back(std::move(record.entry));
        }
        if (expected > directory_start_) throw Malformed("a member's data overlaps the central directory");
        note_gap(expected, directory_start_);
        return std::move(result_);
    }

private:
    void flaw(const std::string& member, std::string message, bool only_pypi_minds = false) {
        result_.flaws.push_back(
            {.member = member, .message = std::move(message), .only_pypi_minds = only_pypi_minds});
    }

    void note_gap(std::uint64_t from, std::uint64_t to) {
        if (to > from) flaw("", fmt::format("{} bytes at offset {} belong to no member", to - from, from));
    }

    Directory read_end() {
        const std::size_t tail = std::min<std::size_t>(bytes_.size(), 1 << 20);
        const std::size_t found =
            as_text(bytes_.last(tail)).rfind("PK\5\6", tail - std::min<std::size_t>(tail, 22));
        if (found == std::string_view::npos || tail < 22) {
            throw Malformed("it is not a ZIP archive, or its end is cut off");
        }
        const std::uint64_t at = bytes_.size() - tail + found;
        const std::uint64_t end = at + 22 + file_.u16(at + 20);
        if (end > bytes_.size()) throw Malformed("its comment is cut off");
        if (end < bytes_.size()) {
            flaw("", fmt::format("{} bytes follow the end of the archive", bytes_.size() - end));
        }
        const Directory plain{
            .count = file_.u16(at + 10), .size = file_.u32(at + 12), .offset = file_.u32(at + 16), .end = at};
        if (file_.u32(at + 4) != 0 && file_.u32(at + 4) != see_zip64) {
            throw Malformed("it spans several disks");
        }
        if (file_.u16(at + 8) != plain.count) throw Malformed("its end record gives two member counts");
        return at >= 20 && file_.u32(at - 20) == 0x07064b50 ? read_zip64_end(at - 20, plain) : plain;
    }

    Directory read_zip64_end(std::uint64_t locator, const Directory& plain) {
        const std::uint64_t at = locator - std::min<std::uint64_t>(locator, 56);
        if (file_.u32(at) != 0x06064b50 || file_.u64(at + 4) != 44 ||
            file_.u64(at + 24) != file_.u64(at + 32)) {
            throw Malformed("its ZIP64 end record is malformed");
        }
        const Directory wide{
            .count = file_.u64(at + 32), .size = file_.u64(at + 40), .offset = file_.u64(at + 48), .end = at};
        if (file_.u64(locator + 8) != wide.offset + wide.size || file_.u32(locator + 4) != 0 ||
            file_.u32(locator + 16) > 1) {
            flaw("", "the ZIP64 locator does not lead to its end record");
        }
        if ((plain.count != 0xffff && plain.count != wide.count) ||
            (plain.size != see_zip64 && plain.size != wide.size) ||
            (plain.offset != see_zip64 && plain.offset != wide.offset)) {
            flaw("", "the ZIP64 end record and the plain one disagree");
        }
        return wide;
    }

    std::vector<Record> read_directory(const Directory& directory) {
        if (directory.count > most_members) {
            throw PastLimit(fmt::format("it has {} members", directory.count),
                            counted(most_members, "member"));
        }
        if (directory.size > directory.end || directory.offset > directory.end - directory.size) {
            throw Malformed("its central directory lies outside it");
        }
        directory_start_ = directory.end - directory.size;
        shift_ = directory_start_ - directory.offset;
        if (shift_ != 0) flaw("", fmt::format("{} bytes come before the first member", shift_));
        const ByteReader table(file_.slice(directory_start_, directory.size), "the central directory");
        std::vector<Record> records;
        std::unordered_set<std::string_view> names;
        for (std::uint64_t at = 0; at < table.size() && records.size() <= directory.count;) {
            if (table.u32(at) != 0x02014b50) {
                throw Malformed(fmt::format("its central directory is damaged at offset {}", at));
            }
            const std::string_view name = as_text(table.slice(at + 46, table.u16(at + 28)));
            const Bytes extra = table.slice(at + 46 + name.size(), table.u16(at + 30));
            Record record{.entry = {.name = std::string(name),
                                    .mode = table.u32(at + 38) >> 16,
                                    .method = table.u16(at + 10),
                                    .crc = table.u32(at + 16),
                                    .size = table.u32(at + 24)},
                          .flags = table.u16(at + 8),
                          .packed_size = table.u32(at + 20),
                          .offset = table.u32(at + 42)};
            read_extra(record.entry.name, extra, {&record.entry.size, &record.packed_size, &record.offset});
            record.offset = std::min<std::uint64_t>(record.offset, bytes_.size()) + shift_;
            if (table.u16(at + 32) != 0) flaw(record.entry.name, "it has an entry comment", true);
            if (!names.insert(name).second) flaw(record.entry.name, "its name is in the archive twice");
            at += 46 + name.size() + extra.size() + table.u16(at + 32);
            if (at > table.size()) throw Malformed("its central directory is cut off");
            records.push_back(std::move(record));
        }
        if (records.size() != directory.count) throw Malformed("its end record miscounts the members");
        return records;
    }

    // The ZIP64 field holds, in order, those of `fields` that overflowed.
    void read_extra(const std::string& name, Bytes bytes, std::initializer_list<std::uint64_t*> fields) {
        const ByteReader extra(bytes, "an extra field");
        std::set<std::uint16_t> seen;
        for (std::uint64_t at = 0; at < extra.size(); at += 4 + extra.u16(at + 2)) {
            if (!extra.holds(at, 4) || !extra.holds(at + 4, extra.u16(at + 2))) {
                flaw(name, "its extra field is malformed");
                return;
            }
            const std::uint16_t kind = extra.u16(at);
            const Bytes data = extra.slice(at + 4, extra.u16(at + 2));
            if ((kind == 1 || kind == 0x7075) && !seen.insert(kind).second) {
                flaw(name, "it repeats an extra field");
            }
            if (kind == 0x7075 && (data.size() < 5 || as_text(data.subspan(5)) != name)) {
                flaw(name, "its Unicode name differs from its name");
            }
            if (kind != 1) continue;
            if (!std::ranges::contains(std::array<std::size_t, 5>{0, 8, 16, 24, 28}, data.size())) {
                flaw(name, "its ZIP64 field is malformed");
            }
            std::uint64_t next = 0;
            for (std::uint64_t* field : fields) {
                if (*field == see_zip64) {
                    *field = ByteReader(data, "a ZIP64 field").u64(std::exchange(next, next + 8));
                }
            }
        }
    }

    // Returns where the next record should start.
    std::uint64_t read_local(Record& record) {
        ZipEntry& entry = record.entry;
        const std::uint64_t at = record.offset;
        if (file_.u32(at) != 0x04034b50) {
            throw Malformed(fmt::format("{} has no local header at offset {}", entry.name, at));
        }
        const std::string_view name = as_text(file_.slice(at + 30, file_.u16(at + 26)));
        const Bytes extra = file_.slice(at + 30 + name.size(), file_.u16(at + 28));
        std::uint64_t packed_size = file_.u32(at + 18);
        std::uint64_t size = file_.u32(at + 22);
        read_extra(entry.name, extra, {&size, &packed_size});
        const std::uint64_t start = at + 30 + name.size() + extra.size();
        entry.packed = file_.slice(start, record.packed_size);

        const std::uint16_t flags = file_.u16(at + 6);
        const bool has_descriptor = (flags & flag_descriptor) != 0;
        const bool sizes_agree =
            file_.u32(at + 14) == entry.crc && size == entry.size && packed_size == record.packed_size;
        if (name != entry.name || file_.u16(at + 8) != entry.method || (!has_descriptor && !sizes_agree) ||
            ((flags ^ record.flags) & (flag_descriptor | flag_encrypted)) != 0) {
            flaw(entry.name, "its local and central records disagree");
        }
        if ((record.flags & flag_utf8_name) == 0 &&
            std::ranges::any_of(entry.name, [](char each) { return (each & 0x80) != 0; }))
            flaw(entry.name, "its name is not ASCII, and is not marked as UTF-8");
        if ((record.flags & flag_encrypted) != 0) flaw(entry.name, "it is encrypted");
        if (!has_descriptor) return start + record.packed_size;
        flaw(entry.name, "it has a data descriptor", true);
        std::uint64_t end = start + record.packed_size;
        if (file_.u32(end) == 0x08074b50) end += 4;
        // Its sizes take 4 or 8 bytes each. What follows tells which.
        return end + (file_.u16(end + 12) == 0x4b50 ? 12 : 20);
    }

    Bytes bytes_;
    ByteReader file_;
    ZipArchive result_;
    std::uint64_t shift_ = 0;
    std::uint64_t directory_start_ = 0;
};

}  // namespace

ZipArchive read_zip(Bytes file) { return ZipParser(file).parse(); }

}  // namespace relctl
