#include "cores/early_questions.hpp"

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "recipe/recipe_file.hpp"
#include "stages/disk_store.hpp"

namespace relctl {

void require_cells_allowed(const Plan& plan, std::vector<const BuildSpec*> cores,
                           const ProjectSources& sources, const BuildOptions& options, Engines& engines) {
    std::erase_if(cores, [](const BuildSpec* core) { return core->backend() == nullptr; });
    if (cores.empty()) return;
    const auto ask = [&](const BuildSpec& core) -> std::optional<ProjectMetadata> {
        try {
            Sandbox sandbox(core, plan, sources, engines, options);
            DiskStore store(options.use_cache);
            Pool pool(sources.root, options.jobs, store, options.use_cache);
            return core_build(sandbox, sources, options)->ask_for_metadata(pool);
        } catch (const Error&) {
            throw_if_interrupted();
            return std::nullopt;  // The build meets the same fault, and reports it for all of its cells.
        }
    };
    const std::optional<ProjectMetadata> stated = ProjectMetadata::stated_in(plan.project);
    const BuildSpec* asked = stated ? nullptr : cores[0];
    std::optional<ProjectMetadata> metadata = stated ? stated : ask(*asked);
    if (!metadata) return;
    if (!stated && !secrets_of(plan).find_in(to_text(*metadata))) remember_metadata(plan.recipe, *metadata);

    std::erase_if(cores, [&](const BuildSpec* core) { return !metadata->bound_against(*core, plan.recipe); });
    if (cores.empty()) return;
    // setup.py may require the torch that it is run with, and `setup` may edit pyproject.toml.
    const BuildSpec& first = *cores[0];
    if (stated ? !first.backend()->setup.empty() : &first != asked) metadata = ask(first);
    const std::optional<std::string> bound =
        metadata ? metadata->bound_against(first, plan.recipe) : std::nullopt;
    if (!bound) return;
    throw Error(Exit::usage,
                fmt::format("{} requires {}, which rules out {}", metadata->name, *bound,
                            join_some(map_each(cores,
                                               [](const BuildSpec* core) {
                                                   return core->id == only_core ? cell_text(core->cell)
                                                                                : core->id;
                                               }),
                                      6)),
                "no user could install such a wheel: change `matrix`, or widen that bound in the project");
}

}  // namespace relctl
