#pragma once

#include <set>
#include <span>

#include "artifact/facts.hpp"
#include "artifact/linkage.hpp"
#include "dependencies/declared.hpp"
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
    DeclaredRequirements requirements;
    Loading loading;

    [[nodiscard]] bool is_vendored(const std::string& member) const {
        return roles.contains(member) && roles.at(member) == Role::vendored;
    }
    [[nodiscard]] bool for_pypi() const { return expected.index == Index::pypi; }

    [[nodiscard]] bool is_wheel() const { return artifact.kind == ArtifactKind::wheel; }

    // That is promised. The system that defines manylinux_2_34 needs x86-64-v2 itself.
    [[nodiscard]] int cpu_level() const {
        const bool has_v2 =
            policy && policy->platform.libc == Libc::glibc && policy->platform.level >= Version{{2, 34}};
        return std::max(expected.cpu_level, has_v2 ? 2 : 1);
    }

    // Those for its own processor.
    [[nodiscard]] std::vector<const MemberFacts*> binaries() const;
    [[nodiscard]] std::span<const Dependency> dependencies_of(const MemberFacts& binary) const;
    // Its modules, and all that the loader finds for them inside.
    [[nodiscard]] std::set<const MemberFacts*> imported_binaries() const;

    // A requirement that may have the library: a sibling that was released with it, or a wheel that exists to
    // hold libraries.
    [[nodiscard]] const DeclaredRequirement* likely_supplier(const MemberFacts& binary,
                                                             const std::string& library) const;

    // Whether every system of its level has that library. The driver counts as the system's.
    [[nodiscard]] bool system_has(const std::string& library) const;

    // Whether the recipe or --exclude leaves it outside.
    [[nodiscard]] bool is_left_outside(const MemberFacts& binary, const std::string& library) const;

    // Whether it is in each installation of the dependencies that is at hand.
    [[nodiscard]] bool is_supplied(const std::string& library) const;

    // The first needed requirement that is not at hand, and whose name one of the globs matches.
    [[nodiscard]] const DeclaredRequirement* unseen_requirement(const Strings& globs) const;
    [[nodiscard]] bool is_unseen(const DeclaredRequirement& requirement) const;
};

}  // namespace relctl
