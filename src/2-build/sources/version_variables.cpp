#include "sources/version_variables.hpp"

#include <ctime>
#include <unistd.h>

#include "base/host.hpp"

namespace relctl {

Environment version_variables(const Snapshot& snapshot) {
    const Strings overrides{"SETUPTOOLS_SCM_PRETEND_*", "VCS_VERSIONING_PRETEND_*", "PBR_VERSION",
                            "PDM_BUILD_SCM_VERSION", "*_DYNAMIC_VERSIONING_BYPASS"};
    Environment variables;
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        if (const auto variable = split_once(*entry, "="); matches_any(overrides, variable.first))
            variables.insert(variable);
    }
    // The version of a modified tree has the date in it, which relctl's usual fixed time would make 1980.
    if (!environment_variable("SOURCE_DATE_EPOCH") &&
        std::ranges::any_of(snapshot.histories, &History::is_modified)) {
        constexpr std::time_t day = 86400;
        variables["SOURCE_DATE_EPOCH"] = std::to_string(std::time(nullptr) / day * day);
    }
    return variables;
}

}  // namespace relctl
