#pragma once

#include <memory>
#include <string>

#include "base/bytes.hpp"

struct evp_md_ctx_st;

namespace relctl {

class Hasher {
public:
    // `algorithm` is a name that OpenSSL knows. Throws Malformed for any other.
    explicit Hasher(const std::string& algorithm = "sha256");
    Hasher& add(Bytes data);
    std::string hex();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// In lower-case hexadecimal.
std::string sha256(Bytes data);
std::string sha256(std::string_view text);
bool is_sha256(std::string_view text);

// The same digest as RECORD spells it: URL-safe base64 with no padding.
std::string hex_to_base64(std::string_view hex);

}  // namespace relctl
