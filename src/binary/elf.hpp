#pragma once

#include "base/error.hpp"
#include "binary/gpu_code.hpp"

namespace relctl {

struct VersionNeed {
    std::string library;
    std::string version;
    Strings symbols;
};

struct ElfFacts {
    enum class Kind : std::uint8_t {
        library,
        program,
        inert  // No loader of the host opens it: a cubin, an object file, split debug information.
    };

    Kind kind = Kind::library;
    std::string machine;  // As in a wheel's tag.
    Damage damage;        // If this is set, the facts below are not.

    std::string soname;
    Strings needed;
    Strings search_path;
    bool search_path_is_inherited = false;  // DT_RPATH is, by the libraries that this one loads.
    std::vector<VersionNeed> version_needs;
    Strings imports;  // Undefined, not weak, and not C++.
    Strings c_exports;
    bool exports_libstdcxx = false;
    bool executable_stack = false;
    int isa_level = 0;  // 2 to 4 where it needs x86-64-v2 to v4.
    std::uint64_t debug_bytes = 0;
    GpuCode gpu;

    [[nodiscard]] bool is_native() const { return kind != Kind::inert; }
    [[nodiscard]] bool is_sound() const { return is_native() && damage.empty(); }
};

// As in a wheel's tag.
std::string machine_name(const ElfHeader& header);

// Takes the buffer, which LIEF would otherwise copy. Damage is a fact, not an exception.
ElfFacts read_elf(Buffer file, const KernelDetail& detail);

}  // namespace relctl
