#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "compile/job_calls.hpp"

namespace relctl {

Job with_sccache(Job job, const Sandbox& sandbox) {
    // Containers that share the host's network would otherwise find each other's servers.
    job.environment["SCCACHE_SERVER_UDS"] = sandbox.scratch_in_job() + "/sccache.socket";
    job.environment["SCCACHE_IDLE_TIMEOUT"] = "0";
    // With no other storage it keeps its results on disk. relctl's cache must not get one that holds a
    // secret.
    std::optional<fs::path> folder;
    if (std::erase(job.passed, "SCCACHE_DIR") > 0) folder = environment_variable("SCCACHE_DIR");
    if (!folder && job.secrets.empty() && !job.environment.contains("SCCACHE_DIR")) {
        const CacheEntry entry(Section::results, sha256("sccache"));
        folder = entry.claim();
        entry.touch();
    }
    if (folder && sandbox.shares_files()) {
        fs::create_directories(*folder);
        job.environment["SCCACHE_DIR"] =
            sandbox.engine().path_of(job.mounts.emplace_back(Mount{.host = fs::absolute(*folder),
                                                                   .guest = "/relctl/sccache-dir",
                                                                   .writable = true,
                                                                   .is_live = true}));
    }
    const std::string script(embedded_files().at("containers/with-sccache.sh"));
    job.arguments.insert(job.arguments.begin(),
                         {"/bin/sh", "-c", script, sandbox.tools().sccache.value().path});
    return job;
}

std::string sccache_summary(const std::string& output) {
    std::map<std::string, std::string> counts{{"hits", "0"}, {"misses", "0"}};
    Strings workers;
    bool lists_workers = false;
    for (const std::string& line : split_lines(output)) {
        const Strings words = split(line);
        if (words.size() == 3 && words[0] == "Cache") counts[words[1]] = words[2];
        lists_workers = lists_workers && words.size() == 2;
        if (lists_workers) workers.push_back(words[1] + " on " + words[0]);
        if (line.starts_with("Successful distributed compiles")) lists_workers = true;
        if (line.starts_with("Failed distributed compilations") && words.back() != "0")
            workers.push_back(words.back() + " here, as no worker could");
    }
    return fmt::format("sccache had {} hits and {} misses{}", counts["hits"], counts["misses"],
                       workers.empty() ? "" : "; it compiled " + join(workers));
}

}  // namespace relctl
