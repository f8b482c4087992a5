#pragma once

#include "cache/work_folder.hpp"
#include "compile/options.hpp"
#include "compile/project_sources.hpp"
#include "engine/engines.hpp"
#include "plan/plan.hpp"
#include "toolchain/toolchain.hpp"

namespace relctl {

constexpr const char* scratch_in_image = "/build";

// Where one core is built: an engine, an image whose tools fit the core, and a scratch folder.
class Sandbox {
public:
    // Throws if the image lacks what the core needs.
    Sandbox(const BuildSpec& core, const Plan& plan, const ProjectSources& sources, Engines& engines,
            const BuildOptions& options);

    [[nodiscard]] const BuildSpec& core() const { return core_; }
    [[nodiscard]] Engine& engine() const { return engine_; }
    [[nodiscard]] const Image& image() const { return job_.image; }
    [[nodiscard]] const Toolchain& tools() const { return tools_; }
    [[nodiscard]] const Secrets& secrets() const { return job_.secrets; }
    [[nodiscard]] bool shares_files() const { return engine_.shares_files(image()); }

    // A job with the scratch folder mounted, and the core's own variables and Python packages.
    [[nodiscard]] Job job() const;

    // The scratch folder lies in the work folder, the rest of which no job sees.
    [[nodiscard]] const fs::path& work_folder() const { return work_.path(); }
    [[nodiscard]] fs::path scratch() const { return work_.path() / "build"; }
    [[nodiscard]] std::string scratch_in_job() const { return engine_.path_of(scratch_mount()); }

    // Labelled facts that every cache key of this core starts from.
    [[nodiscard]] const Json& identity() const { return identity_; }

    // The folder of its Python packages, if it has a Python, and what they were chosen by.
    [[nodiscard]] const std::optional<fs::path>& python_folder() const { return python_folder_; }
    [[nodiscard]] const Strings& python_requirements() const { return requirements_; }

    // Later jobs get these too.
    void add_python_requirements(const Strings& more);
    [[nodiscard]] const std::vector<Strings>& further_requirements() const { return further_requirements_; }

    // All that it was made of, as a lock has it.
    [[nodiscard]] const PackageSets& packages() const { return packages_; }
    [[nodiscard]] bool uses_cache() const { return use_cache_; }

    // Keeps the work folder, and throws.
    [[noreturn]] void fail(Problem problem, const std::string& log, const Job& repeat);

private:
    [[nodiscard]] Mount scratch_mount() const {
        return {.host = scratch(), .guest = scratch_in_image, .writable = true};
    }
    void add_command(const std::string& name, const std::string& script) const;
    void add_python_commands(const std::string& python) const;

    const BuildSpec& core_;
    const fs::path& root_;
    std::string flags_;  // Those that `relctl shell` needs to find this core.
    bool use_cache_;
    std::shared_ptr<const Lock> lock_;
    Engine& engine_;
    Job job_;
    Toolchain tools_;
    WorkFolder work_;
    PackageSets packages_;
    PackageSets extended_packages_;
    std::vector<Strings> further_requirements_;
    Json identity_;
    Strings requirements_;
    std::optional<fs::path> python_folder_;
};

}  // namespace relctl
