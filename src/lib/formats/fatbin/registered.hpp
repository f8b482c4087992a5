#pragma once

#include <set>

#include "formats/elf/layout.hpp"
#include "gpu/loading.hpp"

namespace relctl {

// A library hands CUDA each container through a wrapper of 24 bytes: a magic number, a version, and a pointer
// that a relocation fills in.

constexpr const char* wrapper_section = ".nvFatBinSegment";
constexpr const char* whole_section = ".nv_fatbin";
constexpr const char* relocatable_section = "__nv_relfatbin";
constexpr std::uint32_t wrapper_magic = 0x466243b1;
constexpr std::uint32_t linked_wrapper_version = 2;

// Those of the containers that came from a device link.
std::set<std::uint64_t> linked_addresses(const ElfLayout& layout);

struct RegisteredContainer {
    std::uint64_t address = 0;
    Bytes bytes;
    Linkage linkage = Linkage::whole;
};

// All of a library's GPU code, if only such pointers lead to it, so that it could as well lie in another
// file. Throws Malformed with the reason if that is not so.
std::vector<RegisteredContainer> movable_containers(const ElfLayout& layout);

}  // namespace relctl
