#pragma once

#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "config/tables.hpp"
#include "cuda/target.hpp"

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

struct ParsedArchs {
    ArchList list;
    Dialect dialect = Dialect::torch;
    std::map<Target, std::string> spelling;  // The word that asked for each target.
};

class BadArchs : public Malformed {
public:
    BadArchs(const std::string& message, std::string bad_word, std::string remedy)
        : Malformed(message), word(std::move(bad_word)), hint(std::move(remedy)) {}

    std::string word;
    std::string hint;
};

// The toolkit gives `all` and `all-major` their meaning. Throws BadArchs.
ParsedArchs parse_archs(std::string_view text, const Toolkit& toolkit);

// Nothing where the dialect cannot express the list.
std::optional<std::string> format_archs(const ArchList& list, Dialect dialect);

// torch's spelling, and also the `f` targets that torch itself refuses.
std::optional<std::string> format_dotted(const ArchList& list);
// In torch's dialect where that is possible.
std::string format_archs(const ArchList& list);

Strings gencode_flags(const ArchList& list);
std::string dialect_name(Dialect dialect);

}  // namespace relctl
