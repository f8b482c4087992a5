#include "base/hash.hpp"

#include <array>
#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace relctl {

Hasher::Hasher(const std::string& algorithm) : context_(EVP_MD_CTX_new(), &EVP_MD_CTX_free) {
    static const EVP_MD* const usual = EVP_MD_fetch(nullptr, "sha256", nullptr);
    const EVP_MD* digest = algorithm == "sha256" ? usual : EVP_get_digestbyname(algorithm.c_str());
    if (digest == nullptr || EVP_DigestInit_ex(context_.get(), digest, nullptr) != 1) {
        throw Malformed(fmt::format("`{}` is not a known hash", algorithm));
    }
}

Hasher& Hasher::add(Bytes data) {
    EVP_DigestUpdate(context_.get(), data.data(), data.size());
    return *this;
}

std::string Hasher::hex() {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    EVP_DigestFinal_ex(context_.get(), digest.data(), &length);
    return fmt::format("{:02x}", fmt::join(Bytes(digest.data(), length), ""));
}

std::string sha256(Bytes data) { return Hasher().add(data).hex(); }

std::string sha256(std::string_view text) { return sha256(as_bytes(text)); }

bool is_sha256(std::string_view text) { return text.size() == 64 && consists_of(text, "0123456789abcdef"); }

std::string hex_to_base64(std::string_view hex) {
    Buffer digest;
    boost::algorithm::unhex(hex, std::back_inserter(digest));
    Buffer encoded((digest.size() * 2) + 4);
    encoded.resize(EVP_EncodeBlock(encoded.data(), digest.data(), static_cast<int>(digest.size())));
    return replace_all(replace_all(trim(as_text(encoded), "="), "+", "-"), "/", "_");
}

}  // namespace relctl
