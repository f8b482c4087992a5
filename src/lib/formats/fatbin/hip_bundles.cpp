#include "formats/fatbin/hip_bundles.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <libdeflate.h>
#include <memory>
#include <set>
#include <zstd.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "formats/fatbin/kernel_groups.hpp"

namespace relctl {
namespace {

constexpr std::string_view plain_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressed_magic = "CCOB";
constexpr std::size_t most_bundle_entries = 256;
constexpr std::size_t longest_id = 256;

struct BundleEntry {
    std::string id;  // hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+
    Bytes content;
};

// `bundle` may go on past its end, which is that of its furthest entry.
std::pair<std::vector<BundleEntry>, std::uint64_t> entries_and_size(Bytes bundle) {
    if (!as_text(bundle).starts_with(plain_magic)) throw Malformed("a compressed HIP bundle holds no bundle");
    const ByteReader reader(bundle, "a HIP bundle");
    const std::uint64_t count = reader.u64(plain_magic.size());
    if (count > most_bundle_entries)
        throw PastLimit("a HIP bundle has too many entries", fmt::format("{} entries", most_bundle_entries));
    std::vector<BundleEntry> entries;
    std::uint64_t at = plain_magic.size() + 8;
    std::uint64_t end = 0;
    std::uint64_t total = 0;
    while (entries.size() < count) {
        const Bytes id = reader.slice(at + 24, reader.u64(at + 16));
        if (id.size() > longest_id) throw Malformed("an entry of a HIP bundle has a name that is too long");
        const Bytes content = reader.slice(reader.u64(at), reader.u64(at + 8));
        entries.push_back({std::string(as_text(id)), content});
        end = std::max(end, reader.u64(at) + content.size());
        total += content.size();
        at += 24 + id.size();
    }
    if (total > end) throw Malformed("the entries of a HIP bundle overlap");
    return {entries, std::max(at, end)};
}

// Returns the bytes of `rest` that the bundle takes.
std::uint64_t unpack_bundle(Bytes rest, Buffer& unpacked) {
    const ByteReader header(rest, "a compressed HIP bundle");
    const std::uint16_t version = header.u16(4);
    const std::uint16_t method = header.u16(6);
    if (version < 1 || version > 3 || method > 1)
        throw Malformed(fmt::format("a compressed HIP bundle has version {} and method {}", version, method));
    // Version 1 does not state its own size. After the sizes comes a hash.
    const std::size_t width = version == 3 ? 8 : 4;
    const std::uint64_t size_at = version == 1 ? 8 : 8 + width;
    const std::uint64_t start = size_at + width + 8;
    const Bytes packed = header.slice(start, (version == 1 ? rest.size() : header.integer(8, width)) - start);
    const std::uint64_t size = header.integer(size_at, width);
    require_unpackable_code(packed.size(), size);
    unpacked = make_buffer(size);
    std::size_t used = 0;
    bool is_whole = false;
    if (method == 1) {
        used = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
        is_whole =
            ZSTD_isError(used) == 0 && ZSTD_decompress(unpacked.data(), size, packed.data(), used) == size;
    } else {
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
            libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
        is_whole = libdeflate_zlib_decompress_ex(inflater.get(), packed.data(), packed.size(),
                                                 unpacked.data(), size, &used, nullptr) == LIBDEFLATE_SUCCESS;
    }
    if (!is_whole) throw Malformed("a compressed HIP bundle does not unpack");
    return start + used;
}

// Nothing for the host's entry. Older bundlers put one dash before the processor.
std::optional<Target> target_in(const std::string& id) {
    const std::string rest = split_once(id, "-amd-amdhsa-").second;
    const std::string_view name = std::string_view(rest).substr(rest.starts_with('-') ? 1 : 0);
    if (!id.starts_with("hip") || !is_word(name, "-+:")) return std::nullopt;
    return Target{.kind = CodeKind::hip, .id = std::string(name)};
}

// Each kernel has a descriptor, NAME.kd.
std::vector<Kernel> kernels_in(const ElfLayout& layout) {
    const ElfSection* table = layout.section(".dynsym");
    if (table == nullptr || table->link >= layout.sections.size()) return {};
    const ElfReader symbols(table->content, "a code object's symbols", layout.header);
    NameTable names(layout.sections[table->link].content);
    std::map<std::string_view, std::uint64_t> sizes;
    for (std::uint64_t at = 0; at < symbols.size(); at += symbols.size_of(ELF_PART(Sym)))
        sizes[names.at(symbols.get(at, ELF_FIELD(Sym, st_name)))] = symbols.get(at, ELF_FIELD(Sym, st_size));
    std::vector<Kernel> kernels;
    for (const auto& [symbol, size] : sizes) {
        if (!symbol.ends_with(".kd")) continue;
        const std::string_view name = symbol.substr(0, symbol.size() - 3);
        kernels.push_back({.name = std::string(name), .size = sizes.contains(name) ? sizes.at(name) : 0});
    }
    return kernels;
}

std::string compiler_named_in(const ElfLayout& layout) {
    const ElfSection* comment = layout.section(".comment");
    return comment != nullptr ? std::string(as_text(comment->content).substr(0, 1024)) : "";
}

}  // namespace

void for_each_bundle(Bytes section, const std::function<void(Bytes, std::uint64_t)>& use) {
    std::uint64_t unpacked_total = 0;
    for (std::size_t at = 0; (at = as_text(section).find_first_not_of('\0', at)) != std::string_view::npos;) {
        throw_if_interrupted();
        const Bytes rest = section.subspan(at);
        std::uint64_t size = 0;
        if (as_text(rest).starts_with(plain_magic)) {
            size = entries_and_size(rest).second;
            use(rest.first(size), size);
        } else if (as_text(rest).starts_with(compressed_magic)) {
            Buffer unpacked;
            size = unpack_bundle(rest, unpacked);
            require_plausible_code_ratio(section.size(), unpacked_total += unpacked.size(), gibibyte);
            use(unpacked, size);
        } else {
            throw Malformed(fmt::format("no HIP bundle starts at offset {} of its section", at));
        }
        at += size;
    }
}

void add_hip_code(Bytes section, const KernelDetail& detail, GpuCode& code) {
    KernelGroups groups;
    CodeGroup like;
    for_each_bundle(section, [&](Bytes bundle, std::uint64_t stored) {
        std::vector<Code> entries;
        std::map<Code, std::vector<Kernel>> opened;
        std::set<std::string> counted_kernels;
        for (const auto& [id, content] : entries_and_size(bundle).first) {
            const std::optional<Target> target = target_in(id);
            if (!target || content.empty()) continue;
            entries.push_back({.target = *target});
            ImageTotals& image = code.images[*target];
            ++image.count;
            image.bytes +=
                static_cast<std::uint64_t>(static_cast<double>(content.size()) /
                                           static_cast<double>(bundle.size()) * static_cast<double>(stored));
            require_few_groups(code.images.size());
            if (target->is_compiled_at_load()) continue;
            const ElfLayout layout = read_elf_layout(content);
            if (like.made_by.empty()) like.made_by = compiler_named_in(layout);
            const std::vector<Kernel>& kernels = opened[entries.back()] = kernels_in(layout);
            if (!detail.everything) continue;
            for (const Kernel& kernel : kernels) {
                code.kernels[kernel.name].bytes += kernel.size;
                if (counted_kernels.insert(kernel.name).second) ++code.kernels[kernel.name].copies;
            }
        }
        sort_unique(entries);
        if (!entries.empty()) groups.add(entries, opened);
    });
    append(code.groups, groups.groups(like));
}

}  // namespace relctl
