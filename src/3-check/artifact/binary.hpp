#pragma once

#include <memory>

#include "base/error.hpp"
#include "formats/elf/dynamic.hpp"
#include "formats/elf/effects.hpp"
#include "formats/fatbin/gpu_code.hpp"
#include "formats/pe/tables.hpp"

namespace relctl {

constexpr const char* windows_machine = "Windows";

// Of an ELF file, or as much as applies of a DLL.
struct ElfFacts : DynamicFacts {
    enum class Kind : std::uint8_t {
        library,
        program,
        inert  // No loader of the host opens it: a cubin, an object file, split debug information.
    };

    Kind kind = Kind::library;
    std::string machine;  // As in a wheel's tag.
    Damage damage;        // If this is set, nothing else is known but the machine.

    bool executable_stack = false;
    int isa_level = 0;  // 2 to 4 where it needs x86-64-v2 to v4.
    std::uint64_t debug_bytes = 0;
    GpuCode gpu;
    ProcessEffects effects;
    std::shared_ptr<const DllTables> dll;

    [[nodiscard]] bool is_native() const { return kind != Kind::inert; }
    [[nodiscard]] bool is_sound() const { return is_native() && damage.empty(); }
};

// These take the buffer, which LIEF would otherwise copy. Damage is a fact, not an exception.
ElfFacts read_elf(Buffer file, const KernelDetail& detail);
ElfFacts read_dll(Buffer file, const KernelDetail& detail);

}  // namespace relctl
