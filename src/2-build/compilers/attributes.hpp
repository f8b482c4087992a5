#pragma once

#include "compilers/preprocessed.hpp"

namespace relctl {

// Some attributes, such as [[unlikely]], reach the optimiser but show in none of the front end's files. This
// is the preprocessed text of those declarations that have an attribute or a pragma which is not known to
// show.
std::string text_with_hidden_attributes(std::string_view text, const std::vector<SourceLines>& declarations);

}  // namespace relctl
