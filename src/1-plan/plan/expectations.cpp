#include "plan/expectations.hpp"

#include <array>
#include <ranges>
#include <span>

#include "base/lists.hpp"
#include "base/paths.hpp"

namespace relctl {
namespace {

Strings member_globs(const BuildSpec& core) {
    Strings names;
    if (core.backend() != nullptr) return {"*.so"};
    if (core.placement.library) names.push_back(escape_glob(*core.placement.library));
    if (!core.placement.vendor.empty()) names.emplace_back("lib*-????????.so*");
    for (const std::string& output : core.command() != nullptr ? core.command()->outputs : Strings()) {
        const std::string name = output.ends_with(".whl") ? "*.so" : base_name(output);
        append(names, Strings{name, name + "/*"});
    }
    return map_each(
        names, [&](const std::string& name) { return join_path(escape_glob(core.placement.dest), name); });
}

CoreExpectation expectation_of(const BuildSpec& core) {
    CoreExpectation expected{
        .id = core.id,
        .required = core.required,
        .dest = core.placement.dest,
        .members = member_globs(core),
        .library = core.placement.library_path().value_or(""),
        .sidecar = core.placement.sidecar_path().value_or(""),
        .abi = core.placement.abi,
        .cuda = core.cuda_version().value_or(Version{}),
        .targets = shipped_targets(core.archs()),
        .promise = core.has_trial_archs() ? Promise{} : core.promise,
        .external = outside_libraries(core),
        .has_all_native_code = core.backend() != nullptr,
        .may_lack_kernels = core.backend() != nullptr && core.cuda && !core.cuda->has_own_archs};
    for (const SourceGroup& group : core.groups) {
        const std::vector<Target> targets = shipped_targets(group.archs);
        if (targets != expected.targets) expected.special_groups.push_back(targets);
    }
    return expected;
}

// A promise at the top is kept by any one core, so it binds these only where they are all that could keep it.
bool owes_hip_code(const BuildSpec& core, const Plan& plan, const Strings& core_ids) {
    if (!may_compile_hip(core) || !std::ranges::contains(core.promise.gpus, Vendor::amd, &Gpu::vendor))
        return false;
    const auto ids = [](const std::vector<Gpu>& gpus) { return map_each(gpus, std::mem_fn(&Gpu::id)); };
    if (ids(core.promise.gpus) != ids(plan.recipe.support.gpus.value_or(std::vector<Gpu>()))) return true;
    std::set<std::string> names{core.name};
    for (const BuildSpec& other : plan.cores) {
        if (std::ranges::contains(core_ids, other.id)) names.insert(other.name);
    }
    return std::ranges::all_of(plan.cores, [&](const BuildSpec& other) {
        return !may_compile_hip(other) || names.contains(other.name) ||
               !std::ranges::contains(other.promise.gpus, Vendor::amd, &Gpu::vendor);
    });
}

}  // namespace

Expectations expectations_of(const Plan& plan, const Strings& core_ids) {
    const Recipe& recipe = plan.recipe;
    Expectations expected{.tables = recipe.tables,
                          .policy = recipe.policy,
                          .index = recipe.index,
                          .wheel_limit = recipe.limits.wheel,
                          .promise = {.gpus = recipe.support.gpus.value_or(std::vector<Gpu>()),
                                      .driver = recipe.support.driver.value_or(0)},
                          .external = recipe.wheel.external,
                          .cpu_level = cpu_level(recipe.support.cpu),
                          .has_recipe = true,
                          .keeps_case = recipe.wheel.keeps_case,
                          .needs_some_core = plan.needs_some_core() && !core_ids.empty(),
                          .core_limit = recipe.limits.core,
                          .denials = recipe.denials,
                          .waivers = recipe.waivers,
                          .ceilings = recipe.ceilings};
    for (const BuildSpec& core :
         std::array{std::span(plan.cores), std::span(plan.unsampled)} | std::views::join) {
        if (std::ranges::contains(core_ids, core.id)) {
            expected.cores.push_back(expectation_of(core));
            expected.cores.back().owes_hip_code = owes_hip_code(core, plan, core_ids);
            expected.policy =
                Platform{.libc = recipe.policy.libc, .level = recipe.policy.level, .machine = core.machine()};
        }
        if (core.cuda) {
            expected.predicted_cores.push_back(predicted_binary(core));
            expected.predicted_cores.back().judged = false;
        }
    }
    return expected;
}

Expectations expectations_of(const Plan& plan, const WheelSpec& wheel) {
    Expectations expected = expectations_of(plan, wheel.cores);
    expected.index = wheel.index;
    return expected;
}

}  // namespace relctl
