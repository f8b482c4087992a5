#pragma once

#include "artifact/facts.hpp"
#include "artifact/linkage.hpp"
#include "rules/expectations.hpp"
#include "rules/finding.hpp"

namespace relctl {

// What the checks are given. judge() runs those that fit the artifact.

struct CheckContext {
    const ArtifactFacts& artifact;
    const Expectations& expected;
    Dependencies dependencies;
    Roles roles;
    std::string machine;
    // The oldest level that the tags or the policy claim. Nothing where nothing is claimed.
    std::optional<Policy> policy;

    [[nodiscard]] bool is_vendored(const std::string& member) const {
        return roles.contains(member) && roles.at(member) == Role::vendored;
    }
    [[nodiscard]] bool for_pypi() const { return expected.index == Index::pypi; }
};

}  // namespace relctl
