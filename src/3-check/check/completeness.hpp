#pragma once

#include "plan/plan.hpp"
#include "rules/finding.hpp"
#include "rules/judge.hpp"

namespace relctl {

// What is wrong with a set of files as one release. `files` are their names.

// Throws unless the tag, such as v1.0, is that of the version. An empty one is that of any.
void require_tag_of(const std::string& version, const std::string& tag);

// An upload would publish them all, whichever was meant.
void check_one_version(const Strings& files, Findings& findings);

// PyPI takes no forgotten wheel after 14 days.
void check_every_wheel(const Plan& plan, const Strings& files, bool is_tagged, Findings& findings);

// The version in the name of a wheel or an sdist, without its local part.
std::optional<std::string> public_version_of(const std::string& file);

// Resolvers read one file of a version, and take its requirements for those of all.
void check_same_metadata(const std::vector<Verdict>& verdicts, Findings& findings);

// A label has one meaning within a version, and no two labels have the same.
void check_variant_labels(const std::vector<Verdict>& verdicts, Findings& findings);

}  // namespace relctl
