#include "formats/pe/limits.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

constexpr std::uint64_t most_sections = 1000;
constexpr std::uint64_t most_table_entries = 1'000'000;

class TableWalk {
public:
    explicit TableWalk(Bytes file) : file_(file, "the file") {
        if (sections_ > most_sections) throw PastLimit("it has too many sections", "1000 sections");
    }

    void run() {
        constexpr unsigned export_table = 0;
        constexpr unsigned import_table = 1;
        constexpr unsigned delayed_import_table = 13;
        walk_exports(table(export_table));
        // The size of a row, and the places in it of the DLL's name and of its two lists of functions.
        walk_imports(table(import_table), 20, 12, {0, 16});
        walk_imports(table(delayed_import_table), 32, 4, {16, 12});
    }

private:
    // From that address to the end of the file. Empty if no section has it.
    [[nodiscard]] ByteReader at(std::uint64_t address) const {
        const std::uint64_t first = options_ + file_.u16(header_ + 20);
        for (std::uint64_t row = first; address != 0 && row < first + (sections_ * 40); row += 40) {
            const std::uint64_t inside = address - file_.u32(row + 12);
            const std::uint64_t offset = file_.u32(row + 20) + inside;
            if (inside < std::max(file_.u32(row + 8), file_.u32(row + 16)) && offset <= file_.size())
                return {file_.slice(offset, file_.size() - offset), "a table of the DLL"};
        }
        return {{}, "a table of the DLL"};
    }

    [[nodiscard]] ByteReader table(unsigned index) const {
        const std::uint64_t directories = options_ + (width_ == 8 ? 112 : 96);
        return at(index < file_.u32(directories - 4) ? file_.u32(directories + (8ULL * index)) : 0);
    }

    // An entry, and the name at that address if there is one.
    void charge(std::uint64_t address) {
        const ByteReader name = at(address);
        const std::string_view rest = as_text(name.slice(0, name.size()));
        bytes_ += width_ + std::min(rest.find('\0'), rest.size());
        if (++entries_ > most_table_entries) throw PastLimit("its tables are too long", "1,000,000 entries");
        if (bytes_ > mebibyte + (8 * file_.size())) throw PastLimit("its tables overlap", "8 times its size");
    }

    void walk_exports(const ByteReader& exports) {
        if (!exports.holds(0, 40)) return;
        const ByteReader functions = at(exports.u32(28));
        // One that is forwarded points at a name, among the tables.
        const std::uint64_t directory = options_ + (width_ == 8 ? 112 : 96);
        for (std::uint64_t index = 0; index < exports.u32(20) && functions.holds(index * 4, 4); ++index) {
            const std::uint32_t address = functions.u32(index * 4);
            charge(address - file_.u32(directory) < file_.u32(directory + 4) ? address : 0);
        }
        const ByteReader names = at(exports.u32(32));
        for (std::uint64_t index = 0; index < exports.u32(24) && names.holds(index * 4, 4); ++index)
            charge(names.u32(index * 4));
    }

    void walk_imports(const ByteReader& rows, std::uint64_t size, std::uint64_t name,
                      std::initializer_list<std::uint64_t> lists) {
        for (std::uint64_t row = 0; rows.holds(row, size) && rows.u32(row + name) != 0; row += size) {
            charge(rows.u32(row + name));
            for (const std::uint64_t place : lists) {
                const ByteReader list = at(rows.u32(row + place));
                // Each name follows a number of two bytes. A delayed function's second entry points at code.
                const bool has_names = place == *lists.begin() || rows.u32(row + *lists.begin()) == 0;
                for (std::uint64_t entry = 0; list.holds(entry, width_) && list.integer(entry, width_) != 0;
                     entry += width_)
                    charge(has_names ? list.integer(entry, width_) + 2 : 0);
            }
        }
    }

    const ByteReader file_;
    const std::uint64_t header_ = file_.u32(0x3c);
    const std::uint64_t sections_ = file_.u16(header_ + 6);
    const std::uint64_t options_ = header_ + 24;
    const std::uint64_t width_ = file_.u16(options_) == 0x20b ? 8 : 4;  // Of an address.
    std::uint64_t entries_ = 0;
    std::uint64_t bytes_ = 0;
};

}  // namespace

void require_modest_tables(Bytes file) { TableWalk(file).run(); }

}  // namespace relctl
