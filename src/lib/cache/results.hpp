#pragma once

#include "cache/cache.hpp"

namespace relctl {

// Files by their hash. One that is damaged counts as absent.
void store_blob(const std::string& digest, const fs::path& file);
void store_blob(const std::string& digest, Bytes content);
bool restore_blob(const std::string& digest, const fs::path& file, bool executable = false);

// The results of one key, each from other inputs.
class ResultSet {
public:
    explicit ResultSet(const std::string& key_hash) : entry_(Section::results, key_hash) {}

    [[nodiscard]] std::vector<fs::path> files() const;  // The most recently used first.
    // Offers those that are whole, in that order, until one is accepted.
    [[nodiscard]] bool find(const std::function<bool(const fs::path&, const Json&)>& accept) const;

    // Also drops the least recently used, if there are too many.
    fs::path add(const std::string& name, const Json& result) const;  // NOLINT(modernize-use-nodiscard)

private:
    CacheEntry entry_;
};

}  // namespace relctl
