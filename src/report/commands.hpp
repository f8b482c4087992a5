#pragma once

#include "build/build.hpp"
#include "cache/usage.hpp"
#include "check/check.hpp"
#include "release/gate.hpp"
#include "report/report.hpp"
#include "setup/doctor.hpp"
#include "tune/tune.hpp"
#include "verify/verify.hpp"

namespace relctl {

// The report of each command.

Report report_plan(const Plan& plan);
Report report_release(Release release, const std::vector<BuiltCore>& built = {});
Report report_check(CheckResult result);
Report report_inspection(CheckResult result);
Report report_verification(Verification verification);
Report report_advice(const std::vector<Advice>& advice);
Report report_diagnosis(const Diagnosis& diagnosis);
Report report_cache(const std::vector<CacheSection>& sections, std::optional<std::uint64_t> freed);
Report report_written(const std::vector<fs::path>& files);

}  // namespace relctl
