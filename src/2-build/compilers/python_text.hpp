#pragma once

#include "base/text.hpp"

namespace relctl {

struct TextWithoutPython {
    std::string hash;
    Strings bindings;  // The headers of pybind11, which were left out with Python's own.
};

// Preprocessed text without the headers of Python and pybind11. Nothing if it has none, or if its device code
// might depend on them: it names something that they or torch's bindings declare, or they have such code.
std::optional<TextWithoutPython> text_without_python(std::string_view text);

}  // namespace relctl
