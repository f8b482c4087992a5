#pragma once

#include "compile/output.hpp"
#include "compile/project_metadata.hpp"
#include "compile/sandbox.hpp"

namespace relctl {

// The build of one core, by whichever method its recipe names.
class CoreBuild {
public:
    virtual ~CoreBuild() = default;

    // Builds, unless the cache has the result.
    virtual BuildOutput run(Pool& pool) = 0;

    // Makes the build's compiler calls for the pool's shard, and keeps nothing of what the build leaves.
    // False if the build stopped on the stand-ins that it got.
    virtual bool run_shard(Pool& pool) = 0;

    // Adds to the sandbox what the build would ask for before it compiles.
    virtual void ask_for_requirements(Pool& /*pool*/) {}

    // Asks a backend, or the cache, for its wheel's metadata. Nothing if it cannot tell without building.
    virtual std::optional<ProjectMetadata> ask_for_metadata(Pool& /*pool*/) { return std::nullopt; }

    // Sets all up as for a build, and hands over the job in place of running it.
    virtual void prepare(const std::function<void(const Job&)>& use) = 0;
};

// relctl compiles the core's `sources`.
std::unique_ptr<CoreBuild> build_by(const CompileSettings& method, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options);

// The core's `command` compiles.
std::unique_ptr<CoreBuild> build_by(const CommandSettings& method, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options);

// The project's PEP 517 backend compiles, and makes a whole wheel.
std::unique_ptr<CoreBuild> build_by(const BackendSettings& method, Sandbox& sandbox,
                                    const ProjectSources& sources, const BuildOptions& options);

inline std::unique_ptr<CoreBuild> core_build(Sandbox& sandbox, const ProjectSources& sources,
                                             const BuildOptions& options) {
    return std::visit([&](const auto& method) { return build_by(method, sandbox, sources, options); },
                      sandbox.core().method);
}

}  // namespace relctl
