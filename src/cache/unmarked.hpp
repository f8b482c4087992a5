#pragma once

#include <set>

#include "cache/cache.hpp"

namespace relctl {

// relctl 0.1.0 wrote no marks. Its entries are known by what only it puts into them, such as a
// checksum in its own layout. What cannot be known so is left alone.
class UnmarkedEntries {
public:
    bool was_made_by_relctl(const CacheEntry& entry);

private:
    const std::set<std::string>& blobs_of_results();

    std::optional<std::set<std::string>> blobs_;
};

}  // namespace relctl
