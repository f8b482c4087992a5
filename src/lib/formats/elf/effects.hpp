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
    bool uses_numpy = false;         // Its C interface, which it finds by the names of NumPy's modules.
    bool knows_numpy_2 = false;      // If not, it reads NumPy 2's arrays wrongly.
    std::string oldest_numpy;        // "1.23", where NumPy's headers have left that in it.
    bool uses_xla_ffi = false;       // It has handlers for JAX.
    std::string pybind11_registry;   // Its name. Modules share types only if theirs is the same.
    Strings types;        // Of a pybind11 module: the plain classes that it knows, mangled and sorted.
    Strings bound_types;  // Those of them whose names it has for Python too.
};

ProcessEffects read_process_effects(const ElfLayout& layout);  // Throws Malformed.

}  // namespace relctl
