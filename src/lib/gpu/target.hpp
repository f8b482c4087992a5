#pragma once

#include <array>
#include <compare>
#include <optional>

#include "base/text.hpp"

namespace relctl {

// Ordered as the driver prefers them: the more specific wins.
enum class ArchSuffix : std::uint8_t { plain, family, exact };  // 100, 100f, 100a

struct Arch {
    int number = 0;  // 90 for 9.0
    ArchSuffix suffix = ArchSuffix::plain;

    static std::optional<Arch> parse(std::string_view text);  // "90a" or "9.0a"
    [[nodiscard]] std::string text() const;                   // "90a"
    [[nodiscard]] std::string dotted() const;                 // "9.0a"
    auto operator<=>(const Arch&) const = default;
};

enum class Vendor : std::uint8_t { nvidia, amd };
constexpr std::array all_vendors{Vendor::nvidia, Vendor::amd};

enum class CodeKind : std::uint8_t { cubin, ptx, lto, hip };

// One kind of code for one arch: sm_90, compute_90, lto_90 or gfx942.
struct Target {
    CodeKind kind = CodeKind::cubin;
    Arch arch;
    std::string id;  // Of HIP code, which has no arch: gfx90a:xnack+

    static std::optional<Target> parse(std::string_view text);  // One of NVIDIA's.
    [[nodiscard]] Vendor vendor() const { return kind == CodeKind::hip ? Vendor::amd : Vendor::nvidia; }
    [[nodiscard]] bool is_compiled_at_load() const { return kind == CodeKind::ptx || id == "amdgcnspirv"; }
    [[nodiscard]] std::string text() const;
    auto operator<=>(const Target&) const = default;
};

Strings target_names(const std::vector<Target>& targets);
std::string capability_text(int capability);     // "9.0"
bool is_amd_processor(const std::string& text);  // "gfx90a"

}  // namespace relctl
