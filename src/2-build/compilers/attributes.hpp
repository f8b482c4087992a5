#pragma once

#include "compilers/preprocessed.hpp"

namespace relctl {

// Some attributes, such as [[unlikely]], reach the optimiser but show in none of the front end's files. This
// is the preprocessed text of those declarations that have an attribute or a pragma which is not known to
// show.
std::string text_with_hidden_attributes(std::string_view text, const std::vector<SourceLines>& declarations);

// cicc inlines what is forced even without its optimiser, and for CUTLASS that takes longer than a full
// compile. This puts `hot`, which it only passes on, in the place of that attribute. Columns stay as they
// are.
std::string without_forced_inlining(std::string_view text);
std::string with_forced_inlining(std::string_view messages);  // The reverse, for lines that a warning quotes.

}  // namespace relctl
