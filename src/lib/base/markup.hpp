#pragma once

#include <string>
#include <string_view>

namespace relctl {

// For an element's text, or an attribute in quotes.
std::string escape_html(std::string_view text);

// For a path in an address. `/` is kept.
std::string escape_url_path(std::string_view path);

// Cuts each web address down to its host and the name of a package's file. An index may take its token as a
// login, or anywhere in the path or the query.
std::string hide_addresses(std::string_view text);

}  // namespace relctl
