#pragma once

#include "base/text.hpp"

namespace relctl {

struct TextWithoutPython {
    std::string hash;
    Strings bindings;  // The headers of pybind11 and torch that were left out with Python's own.
};

// Preprocessed text without Python's headers, and without the bindings that are built on them. Nothing if it
// has none, or if its device code might depend on them: they have some, or the rest names something of
// theirs.
std::optional<TextWithoutPython> text_without_python(std::string_view text);

}  // namespace relctl
