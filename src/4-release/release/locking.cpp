#include "release/locking.hpp"

#include "base/host.hpp"
#include "base/progress.hpp"
#include "compile/core_build.hpp"
#include "compile/core_tools.hpp"
#include "merge/linking.hpp"
#include "plan/locked_names.hpp"
#include "release/backend.hpp"
#include "stages/disk_store.hpp"

namespace relctl {
namespace {

// One cell stands for all of its core, as each may take gigabytes of torch to ask.
std::vector<Strings> further_requirements_of(const std::string& name, const Plan& plan,
                                             const ProjectSources& sources, const BuildOptions& options,
                                             Engines& engines) {
    std::vector<const BuildSpec*> cores = plan.select({});
    std::erase_if(cores,
                  [&](const BuildSpec* core) { return core->name != name || core->backend() == nullptr; });
    if (cores.empty()) return {};
    const auto native = std::ranges::find(cores, host_machine(), &BuildSpec::machine);
    const BuildSpec& core = **(native != cores.end() ? native : cores.begin());
    say(core.id + ": asking its backend what it requires");
    Sandbox sandbox(core, plan, sources, engines, options);
    DiskStore store(true);
    Pool pool(sources.root, options.jobs, store, true);
    core_build(sandbox, sources, options)->ask_for_requirements(pool);
    return sandbox.further_requirements();
}

// The runs of the backend that assembling makes.
std::vector<BackendRequest> backend_requests(const Plan& plan) {
    std::vector<BackendRequest> requests;
    const WheelSettings& settings = plan.recipe.wheel;
    for (const WheelSpec& wheel : plan.wheels) {
        for (const WheelSpec& build : wheel.parts()) {
            if (build.is_pure() || std::ranges::contains(requests, build.python, &BackendRequest::python) ||
                std::ranges::any_of(build.cores,
                                    [&](const std::string& id) { return plan.core(id).makes_wheel(); }))
                continue;
            requests.push_back({.kind = "wheel", .python = build.python});
        }
    }
    if (settings.pure) requests.push_back({.kind = "wheel", .own = *settings.pure});
    if (settings.sdist &&
        (settings.sdist->has_own_build() || std::ranges::none_of(plan.cores, &BuildSpec::backend)))
        requests.push_back({.kind = "sdist", .own = *settings.sdist});
    return requests;
}

}  // namespace

Lock make_lock(Plan plan, const Lock& old, const BuildOptions& options, Engines& engines) {
    // Each choice is made once, and guides those after it.
    const auto known = std::make_shared<Lock>(Lock{.sets = old.sets});
    plan.lock = known;
    Lock lock{.names = wheel_names_of(plan)};
    // The host engine has no builders, but other runs may still need theirs.
    for (const auto& set : old.sets) {
        if (engines.is_host() && set.first.kind != "python") lock.sets.insert(set);
    }
    const auto add = [&](const PackageSets& sets) {
        known->sets.insert(sets.begin(), sets.end());
        lock.sets.insert(sets.begin(), sets.end());
    };
    const ProjectSources sources = ProjectSources::of(plan, options.out);
    std::map<std::string, std::vector<Strings>> further;
    for (const BuildSpec& core : plan.cores) {
        show_status(core.id + ": choosing its tools");
        Engine& engine =
            engines.get(core.environment.image.has_value(), core.environment.docker_host.value_or(""));
        add(choose_core_tools(core, plan, sources, engine, {}));
        if (!further.contains(core.name))
            further[core.name] = further_requirements_of(core.name, plan, sources, options, engines);
        add(choose_core_tools(core, plan, sources, engine, further.at(core.name)));
    }
    for (BackendRequest& request : backend_requests(plan)) {
        request.only_asks = true;
        add(run_backend(plan, request, options, engines, {}).packages);
    }
    for (const WheelSpec& wheel : plan.wheels) {
        if (!wheel.builds.empty() && !engines.is_host())
            add(choose_builder_packages(builder_for_linking(wheel.machine.value(), known.get())));
    }
    return lock;
}

}  // namespace relctl
