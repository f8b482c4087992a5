#include "compile/launcher.hpp"

#include <fmt/format.h>

namespace relctl {

Job with_sccache(Job job, const Sandbox& sandbox) {
    // Containers that share the host's network would otherwise find each other's servers.
    job.environment["SCCACHE_SERVER_UDS"] = sandbox.scratch_in_job() + "/sccache.socket";
    job.environment["SCCACHE_IDLE_TIMEOUT"] = "0";
    const std::string script =
        R"("$0" --start-server || exit; "$@"; status=$?; "$0" --stop-server; exit $status)";
    job.arguments.insert(job.arguments.begin(),
                         {"/bin/sh", "-c", script, sandbox.tools().sccache.value().path});
    return job;
}

std::string sccache_summary(const std::string& output) {
    std::map<std::string, std::string> counts{{"hits", "0"}, {"misses", "0"}};
    for (const std::string& line : split_lines(output)) {
        const Strings words = split(line);
        if (words.size() == 3 && words[0] == "Cache") counts[words[1]] = words[2];
    }
    return fmt::format("sccache had {} hits and {} misses", counts["hits"], counts["misses"]);
}

}  // namespace relctl
