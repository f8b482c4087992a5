#pragma once

#include "build/toolchain.hpp"
#include "cache/work_folder.hpp"
#include "recipe/plan.hpp"
#include "sources/snapshot.hpp"

namespace relctl {

struct BuildOptions {
    fs::path cores;
    fs::path out;
    unsigned jobs = 1;
    bool use_cache = true;
    Strings cuda_homes;

    std::string flags;  // Those of this run that a hint must repeat, such as " --recipe ci.yaml".
};

// What among the sources is this release's output.
NotSources outputs_of(const Plan& plan, const BuildOptions& options);

// What a core's command is given.
Selection selection_for(const Plan& plan, const CorePlan& core, const BuildOptions& options);

// Where one core is built: an engine, an image whose tools fit the core, and scratch space.
class Workshop {
public:
    // Throws if the image lacks what the core needs.
    Workshop(const Plan& release, const CorePlan& built, const BuildOptions& chosen, Engines& engines);

    // A job with the scratch folder mounted, and the core's own variables and Python packages.
    [[nodiscard]] Job job() const;
    [[nodiscard]] fs::path scratch() const { return work.path() / "build"; }
    [[nodiscard]] std::string scratch_in_job() const { return engine.path_of(scratch_mount()); }

    // Labelled facts that every cache key of this core starts from.
    [[nodiscard]] Json identity() const;

    [[noreturn]] void fail(Problem problem, const std::string& log, const Job& repeat);

    const Plan& plan;
    const CorePlan& core;
    const BuildOptions& options;
    const Secrets secrets;
    Engine& engine;
    Image image;
    Toolchain tools;
    WorkFolder work;

private:
    [[nodiscard]] Mount scratch_mount() const {
        return {.host = scratch(), .guest = "/build", .writable = true};
    }
    void require_tools() const;
    void require_toolkit() const;
    void add_missing_tools();
    void add_command(const std::string& name, const std::string& script) const;

    std::vector<Mount> tool_mounts_;
    fs::path python_packages_;
};

// As many jobs as there are processors, unless memory would run out first.
unsigned default_jobs();

}  // namespace relctl
