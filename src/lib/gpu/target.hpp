#pragma once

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

enum class CodeKind : std::uint8_t { cubin, ptx, lto };

// One kind of code for one arch: sm_90, compute_90 or lto_90.
struct Target {
    CodeKind kind = CodeKind::cubin;
    Arch arch;

    static std::optional<Target> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
    auto operator<=>(const Target&) const = default;
};

Strings target_names(const std::vector<Target>& targets);
std::string capability_text(int capability);  // "9.0"

}  // namespace relctl
