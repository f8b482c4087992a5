#pragma once

#include "check/check.hpp"
#include "site/withdrawals.hpp"

namespace relctl {

struct SiteOptions {
    CheckOptions check;
    std::string out;
    std::string base_url;
    std::string metadata_out;
    std::string link_page;
    Withdrawals withdrawals;
};

struct SiteUpdate {
    CheckResult check;  // Of the files that were new. If it has an error, nothing was written.
    Strings added;      // Their names.
    Strings known;      // Those that the site had already.
    Strings indexes;    // The folders of all of these, each an index.
    Strings left_out;   // Those that were removed before.
    Withdrawn withdrawn;
};

// Adds wheels and sdists to a static package index. It deletes only what it is asked to, and no link ever
// leads to a file that is not whole.
SiteUpdate update_site(const SiteOptions& options);

}  // namespace relctl
