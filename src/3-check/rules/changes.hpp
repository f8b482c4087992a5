#pragma once

#include "rules/judge.hpp"

namespace relctl {

// How an artifact differs from the last release, for better or worse.
Strings changes_since(const Verdict& before, const Verdict& now);

// A binary's path without the parts that change from one release, or Python, to the next.
std::string lasting_name(const Verdict& verdict, const MemberFacts& binary);

}  // namespace relctl
