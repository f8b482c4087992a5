#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace relctl {

using Json = nlohmann::json;

// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

// For keys and entries of the cache: CBOR, which keeps every byte of a path, and its hash.
std::string to_bytes(const Json& value);
std::string digest_of(const Json& value);

// Throws Malformed unless the text is one object, of a sane depth.
Json parse_json_object(std::string_view text);

// Throws Malformed unless `format` is a version that this program reads.
void require_format(const Json& document, int newest);

}  // namespace relctl
