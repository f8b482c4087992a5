#include "release/load_test.hpp"

#include <fmt/format.h>

#include "artifact/linkage.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "cache/work_folder.hpp"
#include "formats/zip/deflate.hpp"
#include "rules/trials.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/python.hpp"

namespace relctl {
namespace {

// The library and all that it loads from the wheel.
std::vector<const MemberFacts*> closure_of(const MemberFacts& library, Dependencies& dependencies) {
    std::vector<const MemberFacts*> closure{&library};
    for (std::size_t next = 0; next < closure.size(); ++next) {
        for (const Dependency& dependency : dependencies[closure[next]]) {
            if (dependency.found != nullptr && !std::ranges::contains(closure, dependency.found)) {
                closure.push_back(dependency.found);
            }
        }
    }
    return closure;
}

std::string obstacle(const std::vector<const MemberFacts*>& closure, Dependencies& dependencies) {
    const Strings at_hand{"libc.so.6",      "libm.so.6",       "libmvec.so.1", "libdl.so.2",
                          "librt.so.1",     "libpthread.so.0", "libutil.so.1", "libresolv.so.2",
                          "libstdc++.so.6", "libgcc_s.so.1"};
    if (closure[0]->elf->machine != host_machine()) return "it is for " + closure[0]->elf->machine;
    for (const MemberFacts* binary : closure) {
        for (const Dependency& dependency : dependencies[binary]) {
            if (dependency.found == nullptr && !std::ranges::contains(at_hand, dependency.name) &&
                !is_dynamic_loader(dependency.name)) {
                return "it needs " + dependency.name;
            }
        }
    }
    return {};
}

// The Python whose symbols a module needs, or nothing for a plain library.
std::optional<std::string> python_for(const MemberFacts& library, const WheelName& wheel) {
    if (std::ranges::none_of(library.elf->imports, [](const std::string& name) {
            return name.starts_with("Py") || name.starts_with("_Py");
        })) {
        return std::nullopt;
    }
    // An abi3 wheel may be for a Python that is too old for the builder, or newer than its usual one.
    const std::string python = oldest_python_of(wheel).value_or("");
    return wheel.abis[0].starts_with("cp3") || python_release(python) > python_release(default_python)
               ? python
               : "";
}

void extract(const ArtifactFacts& wheel, const std::vector<const MemberFacts*>& members,
             const fs::path& folder) {
    const MappedFile file(wheel.path);
    for (const ZipEntry& entry : read_zip(file.bytes()).entries) {
        const fs::path place = folder / installed_path(entry.name);
        if (std::ranges::contains(members, wheel.member(entry.name)) && is_within(place, folder) &&
            !fs::exists(place)) {
            write_file(place, unpack(entry));
        }
    }
}

Job job_for(const MemberFacts& library, const WheelName& wheel, Engine& engine, const fs::path& folder) {
    const std::optional<std::string> python = python_for(library, wheel);
    const std::string version = python.value_or("");
    Job job{.image = builtin_image(engine, {.python = version.empty() ? default_python : version}),
            .mounts = {{.host = folder, .guest = "/src"}},
            .arguments = {"load-library"},
            .timeout_seconds = 300};
    if (python || !engine.is_isolated()) {
        job.arguments = {engine.is_isolated()
                             ? "python3"
                             : host_python(engine, version.empty() ? std::nullopt : python).program.string(),
                         "-c", python_load_script};
    }
    job.arguments.push_back(join_path(engine.path_of(job.mounts[0]), installed_path(library.name)));
    // Every Python has these loaded, so a library that was linked without them still works.
    job.environment["LD_PRELOAD"] = "libm.so.6:libdl.so.2:libpthread.so.0:libutil.so.1";
    return job;
}

}  // namespace

std::vector<LoadResult> load_libraries(const Verdict& wheel, const Strings& libraries, Engine& engine,
                                       bool use_cache) {
    const ArtifactFacts& facts = *wheel.artifact;
    Dependencies dependencies = resolve_dependencies(facts);
    const std::optional<Platform> level = Platform::parse(wheel.computed);
    const bool fits_builder = level && level->libc == Libc::glibc && level->level <= Version{{2, 28}};
    const WorkFolder work("load");
    std::vector<LoadResult> results;
    for (const std::string& name : libraries) {
        const MemberFacts& library = *facts.member(name);
        const std::vector<const MemberFacts*> closure = closure_of(library, dependencies);
        LoadResult& result =
            results.emplace_back(LoadResult{.library = name, .skipped = obstacle(closure, dependencies)});
        if (engine.is_isolated() && !fits_builder) result.skipped = "the wheel needs " + wheel.computed;
        if (!result.skipped.empty()) continue;
        const Job job =
            job_for(library, facts.wheel_name.value_or(WheelName{.abis = {"none"}}), engine, work.path());
        const CacheEntry passed(
            Section::loads, sha256(job.image.identity + join(map_each(closure, [](const MemberFacts* each) {
                                       return each->name + each->sha256;
                                   }))));
        if (use_cache && engine.is_isolated() && fs::exists(passed.path())) continue;
        extract(facts, closure, work.path());
        const Outcome outcome = engine.run(job);
        if (outcome.ok() && engine.is_isolated()) write_file(passed.claim(), "");
        if (!outcome.ok()) {
            result.failure = trim(outcome.output).empty()
                                 ? fmt::format("it ended with status {}", outcome.status)
                                 : last_lines(outcome.output, 1);
        }
    }
    return results;
}

void report_loads(const std::vector<LoadResult>& results, std::vector<Finding>& findings) {
    for (const LoadResult& result : results) {
        if (result.failure.empty()) continue;
        findings.insert(
            findings.begin(),
            {.rule = &rule::core_load,
             .path = result.library,
             .message = "it does not load: " + result.failure,
             .hint =
                 "link with -Wl,-z,defs to find what is missing, and do nothing at load time that can fail"});
    }
}

}  // namespace relctl
