#pragma once

#include <map>
#include <set>

#include "formats/elf/layout.hpp"

namespace relctl {

// What leads to a 64-bit library's own bytes. All of these throw Malformed.

// The address that each relative relocation puts in, by the address of the place where it does.
std::map<std::uint64_t, std::uint64_t> relative_pointers(const ElfLayout& layout);

struct ExportedSymbol {
    std::string name;
    std::uint64_t address = 0;
    bool is_weak = false;
};

// Functions and variables, but not those that each thread has for itself.
std::vector<ExportedSymbol> exported_symbols(const ElfLayout& layout);

// Whether an instruction computes one of these addresses, which no relocation then shows.
bool code_refers_to(const ElfLayout& layout, const std::set<std::uint64_t>& addresses);

}  // namespace relctl
