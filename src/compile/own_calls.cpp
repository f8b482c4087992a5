#include "compile/own_calls.hpp"

#include "compile/command_variables.hpp"
#include "compile/launcher.hpp"
#include "stages/host_call.hpp"

namespace relctl {

bool takes_calls(const BuildSpec& core, const Sandbox& sandbox) {
    // LD_PRELOAD cannot name a path with a space or a colon, and nvcc's listing does not quote the others.
    return core.own_build() != nullptr && sandbox.shares_files() && sandbox.tools().cc &&
           sandbox.engine().path_of(calls_mount(sandbox)).find_first_of(" \t\n:$`\"'\\,") ==
               std::string::npos;
}

Mount calls_mount(const Sandbox& sandbox) {
    return {.host = sandbox.work_folder() / "stages",
            .guest = "/relctl/stages",
            .writable = true,
            .is_live = true};
}

OwnBuildEnding run_taking_calls(Job job, const BuildSpec& core, const Sandbox& sandbox, Pool& pool,
                                bool keeps_files) {
    std::once_flag warned;
    std::optional<CallServer> server;
    if (takes_calls(core, sandbox)) {
        const Mount& mount = job.mounts.emplace_back(calls_mount(sandbox));
        CallSettings settings = sandbox.call_settings(mount.host, sandbox.engine().path_of(mount));
        settings.source_folders = {job.folder, sandbox.scratch_in_job() + "/sdist/project",
                                   sandbox.scratch_in_job()};
        settings.keeps_files = keeps_files;
        settings.on_plan = [&](const std::string& file, const CallPlan& plan) {
            if (const std::optional<std::string> warning = arch_warning(core, file, plan.targets))
                std::call_once(warned, [&] { warn(sandbox.secrets().hide(*warning)); });
        };
        server.emplace(pool, settings).attach_compilers(job);
        add_helpers(job, settings.scratch, settings.scratch_in_job, sandbox.tools().cc.value().path);
    }
    // Its server starts outside all that, since the compilers that it runs have had their turn.
    if (core.environment.uses_sccache) job = with_sccache(std::move(job), sandbox);
    Outcome outcome = sandbox.engine().run(job);
    if (server)
        return {.outcome = std::move(outcome), .kept = server->kept(), .native_flag = server->native_flag()};
    // Only its output then tells of its calls.
    const Strings lines = split_lines(outcome.output);
    const std::string* call = find_first(
        lines, [](const std::string& line) { return line.contains(" -c ") && native_target_in(line); });
    return {.outcome = std::move(outcome),
            .native_flag = call != nullptr ? native_target_in(*call).value_or("") : ""};
}

}  // namespace relctl
