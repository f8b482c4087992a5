#pragma once

#include <expected>

#include "compilers/preprocessed.hpp"

namespace relctl {

// The preprocessed text of those declarations that have a rare attribute, which might not show in the front
// end's files. The error names one that may stand on a statement, such as [[unlikely]], or is not known at
// all. Text cannot stand for that, as it does not say which branches of a template were compiled.
std::expected<std::string, std::string> text_with_rare_attributes(
    std::string_view text, const std::vector<SourceLines>& declarations);

// cicc inlines what is forced even without its optimiser, and for CUTLASS that takes longer than a full
// compile. This puts `hot`, which it only passes on, in the place of that attribute. Columns stay as they
// are.
std::string without_forced_inlining(std::string_view text);
std::string with_forced_inlining(std::string_view messages);  // The reverse, for lines that a warning quotes.

}  // namespace relctl
