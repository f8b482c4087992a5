#include "base/json.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace relctl {

std::string to_text(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_bytes(const Json& value) {
    std::string bytes;
    Json::to_cbor(value, bytes);
    return bytes;
}

std::string digest_of(const Json& value) { return sha256(to_bytes(value)); }

Json parse_json_object(std::string_view text) {
    const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > 32) throw Malformed("it is nested more than 32 deep");
        return true;
    };
    Json value = Json::parse(text, limit_depth, false);
    if (!value.is_object()) throw Malformed("it is not a JSON object");
    return value;
}

void require_format(const Json& document, int newest) {
    const Json format = document.value("format", Json());
    if (!format.is_number_unsigned() || format == 0) throw Malformed("it has no `format` number");
    if (format > newest) {
        throw Malformed(fmt::format("it has format {}, and this relctl reads up to {}: upgrade relctl",
                                    format.dump(), newest));
    }
}

}  // namespace relctl
