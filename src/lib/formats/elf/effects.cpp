#include "formats/elf/effects.hpp"

#include <ranges>
#include <set>
#include <unordered_set>

#include "base/lists.hpp"
#include "base/quantity.hpp"

namespace relctl {
namespace {

using namespace std::string_view_literals;

// Larger tables are data, such as compressed GPU code, and searching them would slow every check.
constexpr std::uint64_t most_searched_strings = 16 * mebibyte;
constexpr std::size_t most_named_libraries = 1000;

struct Relocation {
    std::uint64_t place = 0;
    std::uint32_t type = 0;
    std::uint32_t symbol = 0;
    std::uint64_t addend = 0;
};

template <typename Predicate>
bool has_relocation(const ElfLayout& layout, Predicate is_wanted) {
    const ElfSection* section = layout.section(".rela.dyn");
    if (section == nullptr || !layout.header.is_64_bit) return false;
    const ElfReader table(section->content, "the relocations", layout.header);
    for (std::uint64_t at = 0; table.holds(at, sizeof(Elf64_Rela)); at += sizeof(Elf64_Rela)) {
        const std::uint64_t info = table.get(at, ELF_FIELD(Rela, r_info));
        if (is_wanted(Relocation{.place = table.get(at, ELF_FIELD(Rela, r_offset)),
                                 .type = static_cast<std::uint32_t>(ELF64_R_TYPE(info)),
                                 .symbol = static_cast<std::uint32_t>(ELF64_R_SYM(info)),
                                 .addend = table.get(at, ELF_FIELD(Rela, r_addend))})) {
            return true;
        }
    }
    return false;
}

bool is_own_symbol(const ElfLayout& layout, std::uint32_t index) {
    const ElfSection* section = layout.section(".dynsym");
    if (index == 0 || section == nullptr) return index == 0;
    const ElfReader symbols(section->content, "its symbol table", layout.header);
    return symbols.get(index * sizeof(Elf64_Sym), ELF_FIELD(Sym, st_shndx)) != SHN_UNDEF;
}

// One variable at a fixed offset from the thread pointer puts all of the binary's there.
std::uint64_t static_tls_of(const ElfLayout& layout) {
    const ElfSegment* storage = layout.segment(PT_TLS);
    if (storage == nullptr) return 0;
    const std::uint32_t fixed_offset =
        layout.header.machine == EM_X86_64 ? R_X86_64_TPOFF64 : R_AARCH64_TLS_TPREL;
    const auto is_own_and_fixed = [&](const Relocation& each) {
        return each.type == fixed_offset && is_own_symbol(layout, each.symbol);
    };
    return has_relocation(layout, is_own_and_fixed) ? storage->memory_size : 0;
}

// GCC's crtfastmath.o has a constructor that sets two bits of the floating-point control register.
bool has_fast_math_constructor(const ElfLayout& layout, const ElfSection& text) {
    const ElfSection* constructors = layout.section(".init_array");
    if (constructors == nullptr) return false;
    const std::string_view setting = layout.header.machine == EM_X86_64
                                         ? "\x40\x80\x00\x00\x0f\xae\x54\x24"sv
                                         : "\x00\x44\x1b\xd5\xc0\x03\x5f\xd6"sv;
    const auto sets_them = [&](std::uint64_t function) {
        const std::uint64_t start = function - text.address;
        return start < text.content.size() && as_text(text.content).substr(start, 32).contains(setting);
    };
    const ByteReader pointers(constructors->content, "its constructors");
    for (std::uint64_t at = 0; pointers.holds(at, 8); at += 8) {
        if (sets_them(pointers.u64(at))) return true;
    }
    return has_relocation(layout, [&](const Relocation& each) {
        return each.place - constructors->address < pointers.size() && sets_them(each.addend);
    });
}

// A vmovdqa of a constant, or a vpxor that clears a register. Code with only 128-bit vectors has these.
bool has_narrow_avx_code(std::string_view code) {
    for (std::size_t at = 0; (at = search(code, "\xc5\xf9\x6f", at)) < code.size() && at + 8 <= code.size();
         ++at) {
        if ((code[at + 3] & 0xc7) == 5 && code[at + 7] == 0) return true;
    }
    return search(code, "\xc5\xf9\xef\xc0") != std::string_view::npos;
}

// Compilers end each stretch of AVX code with vzeroupper. Those three bytes also occur by chance.
bool has_avx_code(std::string_view code) {
    const std::size_t enough = 1 + (code.size() / mebibyte);
    std::size_t count = 0;
    for (std::size_t at = 0;
         count < enough && (at = search(code, "\xc5\xf8\x77", at)) != std::string_view::npos; ++at)
        ++count;
    return count == enough || (enough == 1 && has_narrow_avx_code(code));
}

Strings library_names_in(std::string_view strings) {
    std::set<std::string> names;
    for (std::size_t at = 0;
         names.size() < most_named_libraries && (at = search(strings, ".so", at)) != std::string_view::npos;
         ++at) {
        const std::string_view before = strings.substr(0, at).substr(at - std::min<std::size_t>(at, 40));
        const std::string_view stem = before.substr(before.find_last_of("\0/"sv) + 1);
        const std::string_view rest = strings.substr(at, 20);
        const std::string name = std::string(stem).append(rest.substr(0, rest.find('\0')));
        if (name.starts_with("lib") && is_word(name, "._-%{}")) names.insert(name);
    }
    return {names.begin(), names.end()};
}

// "Crate" for the mangled "5Crate" or "N4demo5CrateE". Empty for any other text.
std::string_view class_named_by(std::string_view text) {
    if (text.starts_with('N') && text.ends_with('E')) text = text.substr(1, text.size() - 2);
    std::string_view name;
    while (!text.empty()) {
        const std::size_t start = std::min(text.find_first_not_of(digits), text.size());
        const std::uint64_t length = parse_unsigned(text.substr(0, start)).value_or(0);
        if (length == 0 || length > text.size() - start) return {};
        name = text.substr(start, length);
        text.remove_prefix(start + length);
    }
    return is_word(name, "_") ? name : "";
}

void read_pybind11(std::string_view strings, ProcessEffects& effects) {
    const std::size_t at = search(strings, "__pybind11_internals_v");
    if (at == std::string_view::npos) return;
    const std::string_view registry = strings.substr(at, 200);
    effects.pybind11_registry = registry.substr(0, registry.find('\0'));
    std::unordered_set<std::string_view> texts;
    for (const auto part : std::views::split(strings, '\0')) {
        if (part.size() > 2 && part.size() < 200) texts.emplace(part);
    }
    for (const std::string_view text : texts) {
        const std::string_view name = class_named_by(text);
        if (name.empty() || text.contains("pybind11")) continue;
        effects.types.emplace_back(text);
        if (texts.contains(name)) effects.bound_types.emplace_back(text);
    }
    std::ranges::sort(effects.types);
    std::ranges::sort(effects.bound_types);
}

void read_frameworks(std::string_view strings, ProcessEffects& effects) {
    const auto has = [&](std::string_view text) { return search(strings, text) != std::string_view::npos; };
    effects.uses_xla_ffi = has("XLA_FFI_CallFrame");
    if (!has("_ARRAY_API")) return;
    effects.knows_numpy_2 = has("numpy._core");
    effects.uses_numpy = effects.knows_numpy_2 || has("numpy.core");
    constexpr std::string_view before = "C-API version 0x%x (NumPy ";
    if (const std::size_t at = search(strings, before); at != std::string_view::npos) {
        const std::string_view rest = strings.substr(at + before.size(), 8);
        effects.oldest_numpy = rest.substr(0, rest.find_first_not_of("0123456789."));
    }
}

}  // namespace

ProcessEffects read_process_effects(const ElfLayout& layout) {
    ProcessEffects effects;
    for (const ElfSegment& segment : layout.segments) {
        if (segment.type == PT_LOAD) effects.largest_page = std::min(effects.largest_page, segment.alignment);
    }
    if (const ElfSection* data = layout.section(".rodata");
        data != nullptr && data->content.size() <= most_searched_strings) {
        effects.named_libraries = library_names_in(as_text(data->content));
        read_frameworks(as_text(data->content), effects);
        read_pybind11(as_text(data->content), effects);
    }
    const bool is_x86 = layout.header.machine == EM_X86_64;
    if (!is_x86 && layout.header.machine != EM_AARCH64) return effects;
    effects.static_tls = static_tls_of(layout);
    const ElfSection* text = layout.section(".text");
    if (text == nullptr) return effects;
    effects.flushes_subnormals = has_fast_math_constructor(layout, *text);
    // Where a choice is made at all, there is no need to look for what is chosen. These bytes are xgetbv.
    effects.asks_for_features =
        is_x86 && search(as_text(text->content), "\x0f\x01\xd0") != std::string_view::npos;
    effects.has_avx = is_x86 && !effects.asks_for_features && has_avx_code(as_text(text->content));
    return effects;
}

}  // namespace relctl
