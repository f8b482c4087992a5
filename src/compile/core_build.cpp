#include "compile/core_build.hpp"

#include "compile/backend_core.hpp"
#include "compile/command_core.hpp"
#include "compile/compiled_core.hpp"

namespace relctl {

std::unique_ptr<OwnBuildRun> own_build_run(const BuildSpec& core, const Plan& plan,
                                           const ProjectSources& sources, const BuildOptions& options,
                                           Sandbox& sandbox) {
    return core.backend() != nullptr ? backend_run(core, plan.project, sources, options, sandbox)
                                     : command_run(core, sources, options, sandbox);
}

BuildOutput build_core(const BuildSpec& core, const Plan& plan, const ProjectSources& sources,
                       const BuildOptions& options, Sandbox& sandbox, Pool& pool) {
    return core.own_build() != nullptr ? own_build_run(core, plan, sources, options, sandbox)->run(pool)
                                       : compile_core(core, sources, options, sandbox, pool);
}

}  // namespace relctl
