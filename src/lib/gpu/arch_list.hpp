#pragma once

#include <array>
#include <map>
#include <set>

#include "gpu/target.hpp"

namespace relctl {

// What nvcc is asked for. Stage 1 compiles the source once for each virtual arch; stage 2 turns
// each result into its targets. All four dialects parse into this.
struct ArchList {
    std::map<Arch, std::set<Target>> stages;

    [[nodiscard]] std::vector<Target> targets() const;  // Sorted: cubins, PTX, then LTO.
    bool operator==(const ArchList&) const = default;
};

enum class Dialect : std::uint8_t { torch, cmake, rules_cuda, nvcc };
constexpr std::array all_dialects{Dialect::torch, Dialect::cmake, Dialect::rules_cuda, Dialect::nvcc};

// Nothing where the dialect cannot express the list.
std::optional<std::string> format_archs(const ArchList& list, Dialect dialect);

// torch's spelling, and also the `f` targets that torch itself refuses.
std::optional<std::string> format_dotted(const ArchList& list);
// In torch's dialect where that is possible.
std::string format_archs(const ArchList& list);

Strings gencode_flags(const ArchList& list);
std::string dialect_name(Dialect dialect);

// The cubins and PTX that a list gives, once device linking has turned LTO into cubins.
std::vector<Target> shipped_targets(const ArchList& archs);

}  // namespace relctl
