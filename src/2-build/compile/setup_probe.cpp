#include "compile/setup_probe.hpp"

#include <fmt/format.h>

#include "base/progress.hpp"
#include "compile/command_variables.hpp"
#include "compile/downloads.hpp"
#include "compile/failure.hpp"
#include "compile/tool_checks.hpp"
#include "sources/snapshot.hpp"

namespace relctl {
namespace {

constexpr const char* end_of_setup = "relctl: setup has ended";

std::string run_setup_and_probe(Sandbox& sandbox, const Snapshot& snapshot, const ToolchainQuery& query) {
    const BuildSpec& core = sandbox.core();
    say(core.id + ": running its `setup` to find CUDA, as the image has none of that release");
    const WorkFolder work("setup");
    const PrivateCopy copy(snapshot, work.path() / "src", sandbox.engine());
    Job job = sandbox.job();
    job.folder = copy.mount_in(job);
    job.environment.merge(command_variables(core, sandbox.tools()));
    job.environment.emplace("RELCTL_CUDA", core.cuda_version().value().first(2).text());
    job.may_change_image = true;
    const std::string script = add_downloads(job, sandbox, snapshot.root) +
                               fmt::format("{}\necho; echo '{}'\n{}\n", script_of(core.own_build()->setup),
                                           end_of_setup, shell_join(probe_command(query)));
    job.arguments = {"/bin/sh", "-ec", script};
    // What `setup` leaves in the scratch folder must not meet its second run.
    for (Mount& mount : job.mounts) mount.writable = false;
    const Outcome outcome = sandbox.engine().run(job);
    if (outcome.ok()) return split_once(outcome.output, end_of_setup).second;
    Problem problem{
        .exit = Exit::build,
        .message = core.id + ": its `setup` failed",
        .hint = core.environment.network ? "" : "if it installs from the network, set `network: true`",
        .output = last_lines(outcome.output, 20)};
    explain_ending(problem, outcome, job, "timeout", 1);
    throw Error(problem);
}

}  // namespace

Toolchain probe_after_setup(Sandbox& sandbox, const ProjectSources& sources, const ToolchainQuery& query) {
    const BuildSpec& core = sandbox.core();
    const Snapshot snapshot = take_snapshot(sources.root, sources.selection_for(core));
    const std::string setup = script_of(core.own_build()->setup);
    FileHashes scripts = snapshot.facts.files;
    std::erase_if(scripts, [&](const auto& file) {
        return !file.first.ends_with(".sh") && !setup.contains(file.first);
    });
    const CacheEntry cached(Section::probes, digest_of({sandbox.image().identity, setup, scripts,
                                                        core.environment.env, probe_command(query)}));
    Json answer = sandbox.uses_cache() ? load_checked(cached.path()) : Json();
    if (answer.is_null()) answer = run_setup_and_probe(sandbox, snapshot, query);
    Toolchain tools = parse_toolchain(answer.get<std::string>());
    if (has_toolkit(tools, core.cuda.value())) save_checked(cached.claim(), answer);
    if (tools.nvcc) tools.nvcc->comes_from_setup = true;
    return tools;
}

}  // namespace relctl
