#include <ctime>

#include "base/json.hpp"
#include "cache/cache.hpp"
#include "trial/steps.hpp"

namespace relctl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tried, python, system, versions, packages, steps, optional_modules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unproven, what, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate::Load, system, failure, obstacle)

std::optional<TrialResult> load_pass(const std::string& key, bool uses_index) {
    constexpr std::time_t day = 86400;
    const CacheEntry entry(Section::loads, key);
    const Json stored = load_checked(entry.path());
    if (stored.is_null()) return std::nullopt;
    TrialResult result{.findings = {.unproven = stored.at("unproven")},
                       .tried = stored.at("tried"),
                       .loads = stored.at("loads")};
    if (uses_index && std::time(nullptr) - stored.at("time").get<std::time_t>() > day) return std::nullopt;
    for (Tried& each : result.tried) each.was_cached = true;
    entry.touch();
    return result;
}

void save_pass(const std::string& key, const TrialResult& result) {
    if (!result.findings.all.empty() || !result.may_be_cached) return;
    save_checked(CacheEntry(Section::loads, key).claim(), {{"time", std::time(nullptr)},
                                                           {"unproven", result.findings.unproven},
                                                           {"tried", result.tried},
                                                           {"loads", result.loads}});
}

}  // namespace relctl
