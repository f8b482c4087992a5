#pragma once

#include "base/text.hpp"
#include "formats/elf/layout.hpp"

namespace relctl {

// What loading and running a binary asks of its process, beyond what its dynamic table says. These are
// found by the bytes that compilers are known to write, and not by disassembly.
struct ProcessEffects {
    std::uint64_t largest_page = UINT64_MAX;  // On a system with larger pages it cannot be mapped.
    std::uint64_t static_tls = 0;             // The bytes that it takes of the room left for that.
    bool flushes_subnormals = false;          // In the whole process, as it is loaded.
    bool has_avx = false;
    bool asks_for_features = false;  // It asks the system whether AVX may be used.
    Strings named_libraries;         // Names such as libcudart.so among its strings.
};

ProcessEffects read_process_effects(const ElfLayout& layout);  // Throws Malformed.

}  // namespace relctl
