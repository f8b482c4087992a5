#include "setup/doctor.hpp"

#include "base/lists.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "build/workshop.hpp"
#include "engine/helpers.hpp"

namespace relctl {
namespace {

std::vector<Toolchain> find_toolkits(Strings homes) {
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        homes.push_back(environment_variable(variable).value_or(""));
    }
    if (const std::optional<fs::path> nvcc = find_program("nvcc")) {
        homes.push_back(nvcc->parent_path().parent_path().string());
    }
    for (const char* pattern : {"usr/local/cuda*", "opt/cuda"}) {
        for (const std::string& found : expand_glob("/", pattern)) homes.push_back("/" + found);
    }
    const std::unique_ptr<Engine> host = open_host();
    std::vector<fs::path> seen;
    std::vector<Toolchain> toolkits;
    for (const std::string& home : homes) {
        if (home.empty() || !is_executable(fs::path(home) / "bin/nvcc") || has(seen, fs::canonical(home))) {
            continue;
        }
        seen.push_back(fs::canonical(home));
        toolkits.push_back(
            probe_toolchain(*host, {}, {.cuda = {{0, 0}}, .cuda_homes = {fs::absolute(home).string()}}));
    }
    return toolkits;
}

}  // namespace

bool Diagnosis::can_build() const {
    return !cache_problem &&
           std::ranges::any_of(engines, [](const EngineStatus& engine) { return engine.problem.empty(); });
}

Diagnosis diagnose(const Strings& cuda_homes) {
    Diagnosis diagnosis{.toolkits = find_toolkits(cuda_homes),
                        .driver = query_driver(builtin_tables().cuda),
                        .micromamba = find_helper("micromamba"),
                        .cache = cache_root(),
                        .cache_problem = cache_problem(),
                        .jobs = default_jobs()};
    Engines engines("auto");
    for (const std::string name : {"docker", "podman", "bwrap"}) {
        if (name == "bwrap" && !find_helper(name)) {
            diagnosis.engines.push_back({.name = name,
                                         .problem = "bwrap is not installed",
                                         .remedy = "`relctl build` fetches it, or install bubblewrap"});
            continue;
        }
        const Engines::Attempt& attempt = engines.attempt(name);
        diagnosis.engines.push_back({.name = name, .problem = attempt.problem, .remedy = attempt.remedy});
    }
    diagnosis.builders = map_each(CacheEntry::all_in(Section::builders), std::mem_fn(&CacheEntry::name));
    fs::path existing = diagnosis.cache;
    while (!fs::exists(existing)) existing = existing.parent_path();
    diagnosis.free_bytes = fs::space(existing).available;
    return diagnosis;
}

}  // namespace relctl
