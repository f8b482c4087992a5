#include "formats/fatbin/fatbin.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <lz4.h>
#include <map>
#include <zstd.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/lists.hpp"
#include "formats/elf/layout.hpp"
#include "formats/fatbin/bodies.hpp"

namespace relctl {
namespace {

constexpr std::uint32_t container_magic = 0xBA55ED50;
constexpr std::uint16_t concatenated_kind = 0x100;
constexpr std::uint64_t flag_lz4 = 0x2000;
constexpr std::uint64_t flag_zstd = 0x8000;
constexpr std::uint64_t flag_scrambled = 0x10000;
constexpr std::uint64_t flag_exact = 0x100000;
constexpr std::uint64_t flag_family = 0x200000;
constexpr std::uint8_t kernel_symbol = 0x10;
constexpr std::uint64_t most_unpacked = gibibyte;
constexpr std::uint64_t most_ratio = 1000;
constexpr std::size_t most_entries = 256;

std::optional<CodeKind> kind_of(std::uint16_t kind) {
    if (kind == 1) return CodeKind::ptx;
    if (kind == 2) return CodeKind::cubin;
    return kind == 8 ? std::optional(CodeKind::lto) : std::nullopt;
}

// From an entry's header.
std::optional<Code> code_at(const ByteReader& headers, std::uint64_t at) {
    const std::optional<CodeKind> kind = kind_of(headers.u16(at));
    if (!kind) return std::nullopt;
    const std::uint64_t flags = headers.u64(at + 40);
    const ArchSuffix suffix = (flags & flag_exact) != 0    ? ArchSuffix::exact
                              : (flags & flag_family) != 0 ? ArchSuffix::family
                                                           : ArchSuffix::plain;
    const Arch arch{.number = static_cast<int>(std::min(headers.u32(at + 28), 9999U)), .suffix = suffix};
    Code code{.target = {.kind = *kind, .arch = arch}, .zstd = (flags & flag_zstd) != 0};
    if (kind == CodeKind::ptx) code.ptx_isa.parts = {headers.u16(at + 26), headers.u16(at + 24)};
    return code;
}

FatEntry read_entry_header(const ByteReader& entries, std::uint64_t at) {
    const std::uint64_t header_size = entries.u32(at + 4);
    if (header_size < 48) {
        throw Malformed(fmt::format("a fat binary entry has a header of {} bytes", header_size));
    }
    const std::uint64_t flags = entries.u64(at + 40);
    FatEntry entry{.kind = entries.u16(at), .payload = entries.slice(at + header_size, entries.u64(at + 8))};
    entry.stored_size = header_size + entry.payload.size();
    entry.unpacked_size = entry.payload.size();
    if ((flags & (flag_lz4 | flag_zstd)) != 0) {
        entry.compression = (flags & flag_zstd) != 0 ? Compression::zstd : Compression::lz4;
        entry.payload = ByteReader(entry.payload, "a fat binary entry").slice(0, entries.u32(at + 16));
        entry.unpacked_size = entries.u64(at + 56);
    }
    if ((flags & flag_scrambled) != 0) entry.compression = Compression::opaque;
    entry.code = code_at(entries, at);
    return entry;
}

// nvcc --concat packs several images as one payload, and lists their headers after its own.
std::vector<FatEntry> parts_of(const FatEntry& whole, const ByteReader& entries, std::uint64_t at) {
    constexpr std::uint64_t table_start = 72;
    const ByteReader header(entries.slice(at, entries.u32(at + 4)), "a concatenated fat binary entry");
    const std::uint64_t count = header.u32(64);
    const std::uint64_t table_size = header.size() - std::min<std::uint64_t>(header.size(), table_start);
    // A table of another form stays an entry of an unknown kind.
    if (count == 0 || count > most_entries || table_size % count != 0 || table_size / count < 48)
        return {whole};
    std::vector<FatEntry> parts;
    for (std::uint64_t inner = table_start; inner < header.size(); inner += table_size / count) {
        FatEntry& part = parts.emplace_back(whole);
        part.kind = header.u16(inner);
        part.code = code_at(header, inner);
        part.part = {header.u32(inner + 4), header.u64(inner + 8)};
        part.stored_size /= count;
        if (!part.code) return {whole};
        part.code->zstd = whole.compression == Compression::zstd;
        part.code->concatenated = true;
    }
    return parts;
}

Buffer decompress(const FatEntry& entry) {
    require_unpackable_code(entry.payload.size(),
                            std::max<std::uint64_t>(entry.unpacked_size, entry.payload.size()));
    Buffer unpacked = make_buffer(entry.unpacked_size);
    const bool whole =
        entry.compression == Compression::zstd
            ? ZSTD_decompress(unpacked.data(), unpacked.size(), entry.payload.data(), entry.payload.size()) ==
                  unpacked.size()
            : LZ4_decompress_safe(as_text(entry.payload).data(), reinterpret_cast<char*>(unpacked.data()),
                                  static_cast<int>(entry.payload.size()),
                                  static_cast<int>(unpacked.size())) == std::ssize(unpacked);
    if (!whole) throw Malformed("a compressed fat binary entry does not unpack");
    return unpacked;
}

// From "Cuda compilation tools, release 13.0, V13.0.88".
Version compiler_in(std::string_view text) {
    const std::size_t release = text.find("release ");
    const std::size_t mark = text.find(", V", release);
    if (mark == std::string_view::npos) return {};
    text.remove_prefix(mark + 3);
    return Version::parse(text.substr(0, text.find_first_not_of("0123456789."))).value_or(Version{});
}

Version compiler_of_cubin(const ElfLayout& layout) {
    if (const ElfSection* note = layout.section(".note.nv.tkinfo")) {
        return compiler_in(as_text(note->content));
    }
    const auto release = static_cast<int>(std::min(layout.header.version, 999U));
    return release >= 20 ? Version{{release / 10, release % 10}} : Version{};
}

// `info` is a kernel's section .nv.info.NAME: attributes, each with a format, a kind, and a value or a size.
SystemCalls system_calls_in(Bytes info,
                            const std::function<std::string_view(std::uint32_t)>& name_of_symbol) {
    constexpr std::uint8_t sized_format = 4;
    constexpr std::uint8_t externs = 0x0f;
    constexpr std::uint8_t system_call_offsets = 0x46;
    const ByteReader reader(info, "a kernel's attributes");
    SystemCalls calls;
    for (std::uint64_t at = 0; reader.holds(at, 4);) {
        const std::uint64_t size = reader.u8(at) == sized_format ? reader.u16(at + 2) : 0;
        if (reader.u8(at + 1) == system_call_offsets) calls.count = size / 4;
        for (std::uint64_t each = 0; reader.u8(at + 1) == externs && each < size; each += 4) {
            const std::string_view name = name_of_symbol(reader.u32(at + 4 + each));
            calls.asserts = calls.asserts || name == "__assertfail";
            calls.prints = calls.prints || name == "vprintf";
            calls.has_others = calls.has_others || (name != "__assertfail" && name != "vprintf");
        }
        at += 4 + size;
    }
    return calls;
}

}  // namespace

void require_plausible_code_ratio(std::uint64_t stored, std::uint64_t unpacked,
                                  std::uint64_t always_allowed) {
    if (unpacked <= std::max(always_allowed, stored * most_ratio)) return;
    throw PastLimit(
        fmt::format("{} of GPU code claim to unpack to {}", format_size(stored), format_size(unpacked)),
        fmt::format("{} times", most_ratio));
}

void require_unpackable_code(std::uint64_t stored, std::uint64_t unpacked) {
    if (unpacked > most_unpacked) throw PastLimit("a fat binary entry is too large", "1 GiB");
    require_plausible_code_ratio(stored, unpacked, 64 * mebibyte);
}

std::vector<Bytes> split_containers(Bytes section) {
    const ByteReader reader(section, "a fat binary section");
    std::vector<Bytes> containers;
    for (std::uint64_t at = 0; at < section.size();) {
        if (section[at] == 0) {  // Padding.
            ++at;
            continue;
        }
        if (reader.u32(at) != container_magic || reader.u16(at + 6) < 16) {
            throw Malformed(fmt::format("no fat binary container starts at offset {} of its section", at));
        }
        const Bytes entries = reader.slice(at + reader.u16(at + 6), reader.u64(at + 8));
        at += containers.emplace_back(section.subspan(at, reader.u16(at + 6) + entries.size())).size();
    }
    return containers;
}

std::string source_of_container(Bytes container) {
    const Bytes entries = container.subspan(ByteReader(container, "a fat binary container").u16(6));
    const ByteReader first(entries, "a fat binary entry");
    if (!first.holds(0, 48) || !first.holds(first.u32(32), first.u32(36))) return {};
    return std::string(trim(as_text(first.slice(first.u32(32), first.u32(36))), std::string_view("\0 ", 2)));
}

std::vector<FatContainer> read_containers(Bytes section) {
    std::vector<FatContainer> containers;
    for (const Bytes bytes : split_containers(section)) {
        const char* what = "a fat binary container";
        const ByteReader entries(bytes.subspan(ByteReader(bytes, what).u16(6)), what);
        FatContainer container{.offset = static_cast<std::uint64_t>(bytes.data() - section.data())};
        for (std::uint64_t next = 0; next < entries.size();) {
            if (container.entries.size() >= most_entries) {
                throw PastLimit("a fat binary container has too many entries",
                                fmt::format("{} entries", most_entries));
            }
            const FatEntry entry = read_entry_header(entries, next);
            append(container.entries,
                   entry.kind == concatenated_kind ? parts_of(entry, entries, next) : std::vector{entry});
            next += entry.stored_size;
        }
        if (!container.entries.empty()) containers.push_back(std::move(container));
    }
    return containers;
}

void require_affordable(const std::vector<const FatContainer*>& containers) {
    std::uint64_t stored = 0;
    std::uint64_t unpacked = 0;
    for (const FatContainer* container : containers) {
        for (const FatEntry& entry : container->entries) {
            stored += entry.stored_size;
            unpacked += is_readable(entry) ? std::min(entry.unpacked_size, most_unpacked) : 0;
        }
    }
    require_plausible_code_ratio(stored, unpacked, most_unpacked);
}

bool is_readable(const FatEntry& entry) {
    return entry.code && entry.code->target.kind != CodeKind::lto && entry.compression != Compression::opaque;
}

Buffer unpack_entry(const FatEntry& entry) {
    Buffer whole = entry.compression == Compression::none ? Buffer(entry.payload.begin(), entry.payload.end())
                                                          : decompress(entry);
    if (!entry.part) return whole;
    const Bytes part =
        ByteReader(whole, "a concatenated fat binary entry").slice(entry.part->first, entry.part->second);
    return {part.begin(), part.end()};
}

EntryContents read_entry(const FatEntry& entry, bool with_digests) {
    const bool is_plain = entry.compression == Compression::none && !entry.part;
    const Buffer unpacked = is_plain ? Buffer() : unpack_entry(entry);
    const Bytes content = is_plain ? entry.payload : Bytes(unpacked);
    if (kind_of(entry.kind) == CodeKind::ptx) return read_ptx(as_text(content), with_digests);
    EntryContents contents = read_cubin(content, with_digests);
    constexpr int first_with_known_instructions = 70;
    if (entry.code && entry.code->target.arch.number < first_with_known_instructions) {
        for (Kernel& kernel : contents.kernels) kernel.body = Body::unread;
    }
    return contents;
}

EntryContents read_cubin(Bytes cubin, bool with_digests) {
    const ElfLayout layout = read_elf_layout(cubin);
    EntryContents contents{.compiler = compiler_of_cubin(layout)};
    const ElfSection* table = layout.section(".symtab");
    if (table == nullptr || table->link >= layout.sections.size()) return contents;
    const ElfReader symbols(table->content, "a cubin's symbol table", layout.header);
    NameTable names(layout.sections[table->link].content);
    const auto name_of_symbol = [&](std::uint32_t index) {
        return names.at(symbols.get(index * symbols.size_of(ELF_PART(Sym)), ELF_FIELD(Sym, st_name)));
    };
    std::map<std::string_view, Bytes> infos;
    for (const ElfSection& section : layout.sections) {
        constexpr std::string_view prefix = ".nv.info.";
        constexpr std::size_t longest_hollow_info = 4096;
        if (section.name.starts_with(prefix) && section.content.size() <= longest_hollow_info)
            infos.emplace(section.name.substr(prefix.size()), section.content);
    }
    for (std::uint64_t at = 0; at < symbols.size(); at += symbols.size_of(ELF_PART(Sym))) {
        const std::uint64_t home = symbols.get(at, ELF_FIELD(Sym, st_shndx));
        if (ELF64_ST_TYPE(symbols.get(at, ELF_FIELD(Sym, st_info))) != STT_FUNC ||
            (symbols.get(at, ELF_FIELD(Sym, st_other)) & kernel_symbol) == 0 || home == SHN_UNDEF) {
            continue;
        }
        Kernel kernel{.name = std::string(names.at(symbols.get(at, ELF_FIELD(Sym, st_name)))),
                      .size = symbols.get(at, ELF_FIELD(Sym, st_size))};
        if (with_digests && home < layout.sections.size()) {
            kernel.digest = sha256(layout.sections[home].content);
        }
        kernel.body = Body::works;
        if (home < layout.sections.size() && kernel.size <= longest_hollow_code &&
            infos.contains(kernel.name)) {
            kernel.body = body_of_machine_code(layout.sections[home].content,
                                               system_calls_in(infos.at(kernel.name), name_of_symbol));
        }
        contents.kernels.push_back(std::move(kernel));
    }
    return contents;
}

EntryContents read_ptx(std::string_view ptx, bool with_digests) {
    EntryContents contents{.compiler = compiler_in(ptx.substr(0, 512))};
    constexpr std::string_view directive = ".entry ";
    for (std::size_t at = ptx.find(directive); at != std::string_view::npos;) {
        const std::size_t next = ptx.find(directive, at + 1);
        std::string_view body = ptx.substr(at + directive.size(), next - at - directive.size());
        const Body kind = body_of_ptx(body);
        body = body.substr(0, std::min(body.find("\n}\n"), body.find("\n}\r\n")));
        const std::string_view name = trim(body.substr(0, body.find_first_of("(\n")));
        contents.kernels.push_back({.name = std::string(name),
                                    .size = body.size(),
                                    .digest = with_digests ? sha256(body) : "",
                                    .body = kind});
        at = next;
    }
    return contents;
}

}  // namespace relctl
