#pragma once

#include "base/text.hpp"

namespace relctl {

// The line markers that enter a file. Of `# 1 "a.h" 1 3`, which enters a system header, `a.h" 1 3`.
Strings entering_markers(std::string_view text);

struct TextWithoutPython {
    std::string hash;
    Strings bindings;  // The headers of pybind11 and torch that were left out with Python's own.
};

// Preprocessed text without Python's headers, and without the bindings that are built on them. Nothing if it
// has none, or if its device code might depend on them: they have some, or the rest names something of theirs.
std::optional<TextWithoutPython> text_without_python(std::string_view text);

}  // namespace relctl
