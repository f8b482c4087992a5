#include "artifact/binary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <elf.h>
#include <fmt/format.h>
#include <ranges>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "formats/elf/dynamic.hpp"
#include "formats/pe/sections.hpp"

namespace relctl {
namespace {

// The <elf.h> of glibc 2.28 lacks these.
constexpr std::uint16_t machine_amdgpu = 224;
constexpr std::uint16_t machine_intel_gpu = 205;
constexpr std::uint32_t property_segment = 0x6474e553;     // PT_GNU_PROPERTY
constexpr std::uint32_t needed_isa_property = 0xc0008002;  // GNU_PROPERTY_X86_ISA_1_NEEDED

bool is_for_a_device(const ElfHeader& header) {
    return std::ranges::contains(
        std::array<std::uint16_t, 4>{EM_CUDA, EM_BPF, machine_amdgpu, machine_intel_gpu}, header.machine);
}

// glibc enforces this when it loads the file.
int needed_isa_level(const ElfLayout& layout) {
    const ElfSegment* segment = layout.segment(property_segment);
    if (segment == nullptr || layout.header.machine != EM_X86_64) return 0;
    const ByteReader note(segment->content, "the GNU property note");
    for (std::uint64_t at = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU; note.holds(at, 12);
         at += 8 + ((std::uint64_t{note.u32(at + 4)} + 7) / 8 * 8)) {
        if (note.u32(at) == needed_isa_property)
            return note.u32(at + 8) > 1 ? std::bit_width(note.u32(at + 8)) : 0;
    }
    return 0;
}

bool has_executable_stack(const ElfLayout& layout) {
    for (const ElfSegment& segment : std::views::reverse(layout.segments)) {  // The loader takes the last.
        if (segment.type == PT_GNU_STACK) return (segment.flags & PF_X) != 0;
    }
    // With no such segment, x86 gets the executable stack of old.
    return layout.header.machine == EM_X86_64 || layout.header.machine == EM_386;
}

// As a Rust crate embeds it, for the driver to load. The search is of all the file, so only for a promise.
void look_for_ptx_text(Bytes file, const KernelDetail& detail, GpuCode& code) {
    if (!detail.gpus.empty() && code.groups.empty() &&
        search(as_text(file), "\n.target sm_") != std::string_view::npos &&
        search(as_text(file), ".entry ") != std::string_view::npos)
        code.out_of_sight = "it holds PTX as text";
}

void read_facts(Buffer file, const KernelDetail& detail, ElfFacts& facts) {
    const ElfHeader header = read_elf_header(file);
    facts.machine = machine_name(header);
    if (is_for_a_device(header) || header.type == ET_REL || header.type == ET_CORE) {
        facts.kind = ElfFacts::Kind::inert;
        return;
    }
    if (header.type != ET_DYN && header.type != ET_EXEC) {
        throw Malformed(fmt::format("its ELF type is {}", header.type));
    }
    const ElfLayout layout = read_elf_layout(file);
    if (const ElfSection* text = layout.section(".text"); text != nullptr && text->type == SHT_NOBITS) {
        facts.kind = ElfFacts::Kind::inert;
        return;
    }
    const std::optional<DynamicCounts> dynamic = require_loadable(file, layout);
    facts.executable_stack = has_executable_stack(layout);
    facts.isa_level = needed_isa_level(layout);
    for (const ElfSection& section : layout.sections) {
        if (section.name.starts_with(".debug_") || section.name.starts_with(".zdebug_")) {
            facts.debug_bytes += section.content.size();
        }
    }
    facts.gpu = read_gpu_code(layout, detail);
    look_for_ptx_text(file, detail, facts.gpu);
    facts.effects = read_process_effects(layout);
    if (dynamic) read_dynamic(std::move(file), *dynamic, facts);
    facts.gpu.note_imports(joined(facts.imports, facts.cxx_imports));
    if (header.type == ET_EXEC || (layout.segment(PT_INTERP) != nullptr && facts.soname.empty())) {
        facts.kind = ElfFacts::Kind::program;
    }
    for (const VersionNeed& need : facts.version_needs) {
        // The loader itself is always there, so patchelf may drop it from DT_NEEDED.
        if (std::ranges::contains(facts.needed, need.library) || need.library.starts_with("ld-linux") ||
            need.library.starts_with("ld64.so")) {
            continue;
        }
        throw Malformed(fmt::format("it needs version {} from {}, which is not among its needed libraries",
                                    need.version, need.library));
    }
}

}  // namespace

ElfFacts read_elf(Buffer file, const KernelDetail& detail) {
    ElfFacts facts;
    try {
        read_facts(std::move(file), detail, facts);
    } catch (const Malformed& error) {
        return {.machine = facts.machine, .damage = Damage::of(error)};
    }
    return facts;
}

ElfFacts read_dll(Buffer file, const KernelDetail& detail) try {
    ElfFacts facts{.machine = windows_machine};
    const bool is_split = !pe_section(file, ".kpackrf").empty();
    facts.gpu = read_gpu_code(pe_section(file, ".nv_fatb"), is_split ? Bytes() : pe_section(file, ".hip_fat"),
                              detail);
    if (is_split) facts.gpu.out_of_sight = kpack_remark;
    look_for_ptx_text(file, detail, facts.gpu);
    DllTables tables = read_dll_tables(std::move(file));
    facts.kind = tables.is_program ? ElfFacts::Kind::program : ElfFacts::Kind::library;
    for (const DllImport& import : tables.imports) {
        if (!import.is_delayed) facts.needed.push_back(import.library);
        append(facts.imports, import.functions);
        if (import.library == "python3.dll") append(facts.unversioned_imports, import.functions);
    }
    facts.defined = SymbolSet(map_each(tables.exports, SymbolSet::hash_of));
    std::ranges::copy_if(
        std::exchange(tables.exports, {}), std::back_inserter(facts.c_exports),
        [](const std::string& name) { return is_word(name, "_") && !name.starts_with('_'); });
    sort_unique(facts.imports);
    sort_unique(facts.c_exports);
    facts.gpu.note_imports(facts.imports);
    facts.dll = std::make_shared<const DllTables>(std::move(tables));
    return facts;
} catch (const Malformed& error) {
    return {.machine = windows_machine, .damage = Damage::of(error)};
}

}  // namespace relctl
