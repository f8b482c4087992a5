#pragma once

#include "base/error.hpp"
#include "gpu/arch_list.hpp"
#include "gpu/tables.hpp"

namespace relctl {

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

}  // namespace relctl
