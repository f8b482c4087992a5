// LIEF reads the dynamic table, the symbols and their versions. It is given a file only after
// loadable.cpp has walked the same tables, because there are things that it cannot do safely:
//
// - It takes a cut-off file, and skips in silence an entry that it cannot read.
// - It goes by section headers and counts, where the system's loader goes by addresses and chains.
// - It copies every name, so names that overlap cost it quadratic time and memory.

#include "formats/elf/dynamic.hpp"

#include <LIEF/BinaryStream/VectorStream.hpp>
#include <LIEF/ELF.hpp>
#include <LIEF/logging.hpp>
#include <mutex>

#include "base/error.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

namespace elf = LIEF::ELF;

std::unique_ptr<elf::Binary> parse(Buffer file, const DynamicCounts& counts) {
    static std::once_flag silenced;
    std::call_once(silenced, [] { LIEF::logging::disable(); });
    elf::ParserConfig config;
    config.parse_relocations = false;
    config.parse_symtab_symbols = false;
    config.parse_notes = false;
    config.parse_overlay = false;
    // LIEF's own guess can fall short by thousands.
    if (counts.symbols) config.count_mtd = elf::ParserConfig::DYNSYM_COUNT::SECTION;
    // With e_shstrndx out of range LIEF reads no section names, which are not needed and may be endless.
    std::ranges::fill(std::span(file).subspan(read_elf_header(file).offset_of(ELF_FIELD(Ehdr, e_shstrndx)),
                                              sizeof(Elf64_Half)),
                      0xff);
    std::unique_ptr<elf::Binary> binary =
        elf::Parser::parse(std::make_unique<LIEF::VectorStream>(std::move(file)), config);
    if (!binary) throw Malformed("its dynamic table cannot be read");
    return binary;
}

void read_entries(const elf::Binary& binary, DynamicFacts& facts) {
    std::optional<std::string> rpath;
    std::optional<std::string> runpath;
    for (const elf::DynamicEntry& entry : binary.dynamic_entries()) {
        if (const auto* library = entry.cast<elf::DynamicEntryLibrary>()) {
            facts.needed.push_back(library->name());
        }
        if (const auto* own = entry.cast<elf::DynamicSharedObject>()) facts.soname = own->name();
        if (const auto* path = entry.cast<elf::DynamicEntryRpath>()) rpath = path->rpath();
        if (const auto* path = entry.cast<elf::DynamicEntryRunPath>()) runpath = path->runpath();
    }
    facts.search_path_is_inherited = !runpath;
    const std::string path = runpath.value_or(rpath.value_or(""));
    facts.search_path = split(path, ":");
    // An empty entry means the current folder.
    if (path.starts_with(':') || path.ends_with(':') || path.contains("::")) {
        facts.search_path.emplace_back(".");
    }
}

// Functions that only libstdc++ itself defines, unlike the templates that any library may hold.
bool belongs_to_libstdcxx(const std::string& name) {
    return name == "__cxa_throw" || name == "__gxx_personality_v0" || name == "_ZNSt6localeC1Ev" ||
           name == "_ZNSt8ios_base4InitC1Ev" || name == "_ZSt20__throw_length_errorPKc";
}

void read_symbols(const elf::Binary& binary, DynamicFacts& facts) {
    std::map<const elf::SymbolVersionAux*, std::size_t> need_index;
    for (const elf::SymbolVersionRequirement& library : binary.symbols_version_requirement()) {
        for (const elf::SymbolVersionAuxRequirement& version : library.auxiliary_symbols()) {
            need_index[&version] = facts.version_needs.size();
            facts.version_needs.push_back({.library = library.name(), .version = version.name()});
        }
    }
    for (const elf::SymbolVersionDefinition& definition : binary.symbols_version_definition()) {
        for (const elf::SymbolVersionAux& version : definition.symbols_aux())
            facts.defined_versions.push_back(version.name());
    }
    std::vector<std::size_t> defined;
    for (const elf::Symbol& symbol : binary.dynamic_symbols()) {
        const std::string& name = symbol.name();
        if (name.empty() || symbol.binding() == elf::Symbol::BINDING::LOCAL) continue;
        const elf::SymbolVersion* version = symbol.symbol_version();
        const auto need = need_index.find(version != nullptr ? version->symbol_version_auxiliary() : nullptr);
        if (need != need_index.end()) facts.version_needs[need->second].symbols.push_back(name);
        if (symbol.shndx() != SHN_UNDEF) defined.push_back(SymbolSet::hash_of(name));
        if (symbol.type() == elf::Symbol::TYPE::GNU_IFUNC) facts.has_indirect_functions = true;
        const bool is_strong = symbol.binding() == elf::Symbol::BINDING::GLOBAL;
        const bool is_c = !name.starts_with("_Z");
        if (symbol.shndx() == SHN_UNDEF) {
            if (is_strong) (is_c ? facts.imports : facts.cxx_imports).push_back(name);
            if (is_strong && need == need_index.end()) facts.unversioned_imports.push_back(name);
        } else if (is_strong && belongs_to_libstdcxx(name)) {
            facts.exports_libstdcxx = true;
        } else if (is_c && !name.starts_with('_') && (symbol.is_function() || symbol.is_variable())) {
            facts.c_exports.push_back(name);
        }
    }
    facts.defined = SymbolSet(std::move(defined));
    sort_unique(facts.cxx_imports);
    sort_unique(facts.defined_versions);
    sort_unique(facts.imports);
    sort_unique(facts.c_exports);
}

}  // namespace

SymbolSet::SymbolSet(std::vector<std::size_t> hashes) : hashes_(std::move(hashes)) { sort_unique(hashes_); }

void read_dynamic(Buffer file, const DynamicCounts& counts, DynamicFacts& facts) {
    const std::unique_ptr<elf::Binary> binary = parse(std::move(file), counts);
    read_entries(*binary, facts);
    read_symbols(*binary, facts);
    if (!binary->has(elf::DynamicEntry::TAG::STRTAB) || facts.needed.size() != counts.needed) {
        throw Malformed("its dynamic table cannot be read");
    }
    if (facts.version_needs.size() != counts.version_needs) {
        throw Malformed("its version needs are miscounted, so tools and the loader would see different ones");
    }
    if (counts.symbols && binary->dynamic_symbols().size() != *counts.symbols) {
        throw Malformed("its symbols cannot be read");
    }
}

}  // namespace relctl
