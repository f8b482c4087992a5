#pragma once

#include "check/check.hpp"

namespace relctl {

struct SiteOptions {
    CheckOptions check;
    std::string out;
    std::string base_url;
    std::string metadata_out;
};

struct SiteUpdate {
    CheckResult check;  // Of the files that were new. If it has an error, nothing was written.
    Strings added;      // Their names.
    Strings known;      // Those that the site had already.
    Strings indexes;    // The folders of all of these, each an index.
};

// Adds wheels and sdists to a static package index. It deletes nothing, and no link ever leads to a file that
// is not whole.
SiteUpdate update_site(const SiteOptions& options);

}  // namespace relctl
