#include "formats/pe/tables.hpp"

#include <LIEF/BinaryStream/VectorStream.hpp>
#include <LIEF/PE.hpp>
#include <LIEF/logging.hpp>
#include <mutex>

#include "base/error.hpp"
#include "formats/pe/limits.hpp"
#include "formats/pe/sections.hpp"

namespace relctl {
namespace {

namespace pe = LIEF::PE;

std::string platform_of(const pe::Header& header) {
    using enum pe::Header::MACHINE_TYPES;
    if (header.machine() == AMD64) return "win_amd64";
    if (header.machine() == ARM64) return "win_arm64";
    return header.machine() == I386 ? "win32" : "";
}

// From VS_FIXEDFILEINFO, which starts with a signature and its own version.
Version file_version_in(Bytes resources) {
    const std::size_t at = search(as_text(resources), std::string_view("\xbd\x04\xef\xfe\0\0\1\0", 8));
    const ByteReader reader(resources, "its resources");
    if (at == std::string_view::npos || !reader.holds(at, 12)) return {};
    return {{reader.u16(at + 10), reader.u16(at + 8)}};
}

template <typename Import>
DllImport import_of(const Import& from, bool is_delayed) {
    DllImport import{.library = lower(from.name()), .is_delayed = is_delayed};
    for (const auto& entry : from.entries())
        import.functions.push_back(entry.is_ordinal() ? "#" + std::to_string(entry.ordinal()) : entry.name());
    return import;
}

}  // namespace

DllTables read_dll_tables(Buffer file) {
    static std::once_flag silenced;
    std::call_once(silenced, [] { LIEF::logging::disable(); });
    // With no optional header it is only a container of sections.
    if (const ByteReader reader(file, "the file"); reader.u16(reader.u32(0x3c) + 20ULL) == 0) return {};
    require_modest_tables(file);
    DllTables tables{.file_version = file_version_in(pe_section(file, ".rsrc"))};
    // LIEF would copy them.
    for (const std::string_view name : {".nv_fatb", ".hip_fat"}) empty_pe_section(file, name);
    const std::unique_ptr<pe::Binary> binary =
        pe::Parser::parse(std::make_unique<LIEF::VectorStream>(std::move(file)),
                          {.parse_signature = false, .parse_rsrc = false, .parse_reloc = false});
    if (!binary) throw Malformed("its headers cannot be read");
    tables.platform = platform_of(binary->header());
    tables.is_program = !binary->header().has_characteristic(pe::Header::CHARACTERISTICS::DLL);
    tables.linker = {
        {binary->optional_header().major_linker_version(), binary->optional_header().minor_linker_version()}};
    for (const pe::Import& each : binary->imports()) tables.imports.push_back(import_of(each, false));
    for (const pe::DelayImport& each : binary->delay_imports())
        tables.imports.push_back(import_of(each, true));
    if (const pe::Export* exports = binary->get_export()) {
        for (const pe::ExportEntry& entry : exports->entries()) {
            if (!entry.name().empty()) tables.exports.push_back(entry.name());
            tables.exports.push_back("#" + std::to_string(entry.ordinal()));
        }
    }
    return tables;
}

}  // namespace relctl
