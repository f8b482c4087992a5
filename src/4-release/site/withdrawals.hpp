#pragma once

#include "site/catalog.hpp"

namespace relctl {

// Each list has globs of files' names, labels or versions.
struct Withdrawals {
    Strings yank;
    std::optional<std::string> reason;
    Strings unyank;
    Strings remove;
    std::optional<int> nightlies;  // How many of each project and label to keep.

    [[nodiscard]] bool empty() const {
        return yank.empty() && unyank.empty() && remove.empty() && !nightlies;
    }
};

// The files that were changed, by what was done: "yanked", "unyanked", "removed" or "expired".
using Withdrawn = std::map<std::string, Strings>;

bool is_named_by(const std::string& glob, const PublishedFile& file);

// The reason, if the site has that file's release, and all of it is yanked.
std::optional<std::string> yank_of_release(const Catalog& catalog, const PublishedFile& added);

// Marks the entries. Throws if a glob matches nothing.
Withdrawn withdraw(Catalog& catalog, const Withdrawals& withdrawals);

}  // namespace relctl
