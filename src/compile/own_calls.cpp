#include "compile/own_calls.hpp"

#include "compile/command_variables.hpp"
#include "compile/launcher.hpp"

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

Outcome run_taking_calls(Job job, const BuildSpec& core, const Sandbox& sandbox, Pool& pool,
                         std::vector<KeptCall>* kept) {
    std::once_flag warned;
    std::optional<CallServer> server;
    if (takes_calls(core, sandbox)) {
        const Mount& mount = job.mounts.emplace_back(calls_mount(sandbox));
        CallSettings settings = sandbox.call_settings(mount.host, sandbox.engine().path_of(mount));
        settings.source_folders = {job.folder, sandbox.scratch_in_job() + "/sdist/project",
                                   sandbox.scratch_in_job()};
        settings.keeps_files = kept != nullptr;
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
    if (server && kept != nullptr) *kept = server->kept();
    return outcome;
}

}  // namespace relctl
