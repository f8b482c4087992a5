#pragma once

#include <string>
#include <string_view>

namespace relctl {

// For an element's text, or an attribute in quotes.
std::string escape_html(std::string_view text);

// For a path in an address. `/` is kept.
std::string escape_url_path(std::string_view path);

}  // namespace relctl
