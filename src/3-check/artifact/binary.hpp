#pragma once

#include "base/error.hpp"
#include "formats/elf/dynamic.hpp"
#include "formats/elf/effects.hpp"
#include "formats/fatbin/gpu_code.hpp"

namespace relctl {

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

    [[nodiscard]] bool is_native() const { return kind != Kind::inert; }
    [[nodiscard]] bool is_sound() const { return is_native() && damage.empty(); }
};

// Takes the buffer, which LIEF would otherwise copy. Damage is a fact, not an exception.
ElfFacts read_elf(Buffer file, const KernelDetail& detail);

// A Windows DLL, as far as its GPU code goes. Nothing for one that has none.
std::optional<ElfFacts> read_dll(Bytes file, const KernelDetail& detail);

}  // namespace relctl
