#pragma once

#include "base/cache_folder.hpp"
#include "build/toolchain.hpp"
#include "recipe/plan.hpp"

namespace relctl {

struct BuildOptions {
    fs::path cores;
    fs::path out;
    unsigned jobs = 1;
    bool use_cache = true;
    Strings cuda_homes;

    // What this run writes to, wherever its own output is redirected too.
    [[nodiscard]] std::vector<fs::path> result_folders() const {
        return {cores, out, cache_root(), "/proc/self/fd/1", "/proc/self/fd/2"};
    }
};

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

    std::vector<Mount> tool_mounts_;
    fs::path python_packages_;
};

// As many jobs as there are processors, unless memory would run out first.
unsigned default_jobs();

}  // namespace relctl
