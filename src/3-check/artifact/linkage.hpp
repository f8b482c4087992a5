#pragma once

#include "artifact/facts.hpp"

namespace relctl {

// Where each needed library is found within an artifact, as the dynamic loader would search.

struct Dependency {
    std::string name;
    const MemberFacts* found = nullptr;      // Reached through a search path.
    const MemberFacts* unreached = nullptr;  // Inside, but no search path leads to it.
};

using Dependencies = std::map<const MemberFacts*, std::vector<Dependency>>;

Dependencies resolve_dependencies(const ArtifactFacts& artifact);

// The path after `$ORIGIN/`, or nothing for an entry that does not start at the binary's folder.
std::optional<std::string> after_origin(const std::string& entry);

// The entry that leads from a binary to a folder.
std::string origin_entry(const std::string& binary, const std::string& folder);

// "libfoo-1a2b3c4d.so.1" as "libfoo.so.1".
std::string without_vendor_hash(const std::string& name);

// The folders of site-packages that a binary's search path leads to.
Strings folders_searched(const MemberFacts& binary);

}  // namespace relctl
