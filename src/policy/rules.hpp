#pragma once

#include "policy/expectations.hpp"
#include "policy/facts.hpp"
#include "policy/finding.hpp"
#include "policy/linkage.hpp"

namespace relctl {

// The rules, a file for each subject. judge() applies those that fit the artifact.

struct Case {
    const ArtifactFacts& artifact;
    const Expectations& expected;
    Dependencies dependencies;
    Roles roles;
    std::string machine;
    // The oldest level that the tags or the policy claim. Nothing where nothing is claimed.
    std::optional<PlatformPolicy> policy;

    [[nodiscard]] bool is_vendored(const std::string& member) const {
        return roles.contains(member) && roles.at(member) == Role::vendored;
    }
    [[nodiscard]] bool for_pypi() const { return expected.index == Index::pypi; }
};

void check_archive(const Case& subject, Findings& findings);
void check_record(const Case& subject, Findings& findings);
void check_wheel_metadata(const Case& subject, Findings& findings);
void check_sdist_metadata(const Case& subject, Findings& findings);
void check_platform(const Case& subject, Findings& findings);
void check_libraries(const Case& subject, Findings& findings);
void check_binaries(const Case& subject, Findings& findings);
void check_gpu_code(const Case& subject, Findings& findings);
void check_cores(const Case& subject, Findings& findings);
void check_sdist_has_no_core(const Case& subject, Findings& findings);

class Headers;
// The fields of METADATA or PKG-INFO, on their own.
void check_core_metadata(const Headers& metadata, const std::string& path, bool for_pypi, Findings& findings);

// The oldest tag that the symbol versions allow.
std::string computed_platform(const Case& subject);

// The full compiler version, which a cubin may lack and a core's sidecar has.
Version compiler_of_member(const Case& subject, const MemberFacts& member);

}  // namespace relctl
