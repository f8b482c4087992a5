// The plan, as the rules see it.
#include "base/lists.hpp"
#include "base/paths.hpp"
#include "recipe/plan.hpp"

namespace relctl {
namespace {

Strings member_globs(const CorePlan& core) {
    Strings names;
    if (!core.library.empty()) names.push_back(escape_glob(core.library));
    if (!core.vendor.empty()) names.emplace_back("lib*-????????.so*");
    for (const std::string& output : core.command ? core.command->outputs : Strings()) {
        const std::string name = output.ends_with(".whl") ? "*.so" : base_name(output);
        append(names, Strings{name, name + "/*"});
    }
    return map_each(names, [&](const std::string& name) { return join_path(escape_glob(core.dest), name); });
}

CoreExpectation expectation_of(const CorePlan& core) {
    CoreExpectation expected{.id = core.id,
                             .required = core.required,
                             .dest = core.dest,
                             .members = member_globs(core),
                             .library = core.library.empty() ? "" : join_path(core.dest, core.library),
                             .sidecar = core.sidecar.empty() ? "" : join_path(core.dest, core.sidecar),
                             .abi = core.abi,
                             .cuda = core.cuda,
                             .targets = CorePlan::shipped_targets(core.archs()),
                             .promise = core.trial ? Promise{} : core.promise,
                             .external = core.external};
    for (const SourceGroup& group : core.groups) {
        const std::vector<Target> targets = CorePlan::shipped_targets(group.archs);
        if (targets != expected.targets) expected.special_groups.push_back(targets);
    }
    return expected;
}

}  // namespace

Expectations expectations_of(const Plan& plan, const Strings& core_ids) {
    const Recipe& recipe = plan.recipe;
    Expectations expected{.tables = recipe.tables,
                          .policy = recipe.policy,
                          .index = recipe.index,
                          .wheel_limit = recipe.wheel_limit,
                          .promise = {.gpus = recipe.support.gpus.value_or(std::vector<Gpu>()),
                                      .driver = recipe.support.driver.value_or(0)},
                          .external = recipe.wheel.external,
                          .has_recipe = true,
                          .needs_some_core = plan.needs_some_core && !core_ids.empty(),
                          .core_limit = recipe.core_limit,
                          .denials = recipe.denials,
                          .waivers = recipe.waivers,
                          .ceilings = recipe.ceilings};
    for (const CorePlan& core : plan.cores) {
        if (has(core_ids, core.id)) {
            expected.cores.push_back(expectation_of(core));
            expected.policy =
                Platform{.libc = recipe.policy.libc, .level = recipe.policy.level, .machine = core.machine};
        } else if (!core.cuda.empty()) {
            expected.other_cores.push_back(predicted_subject(core));
            expected.other_cores.back().judged = false;
        }
    }
    return expected;
}

bool serves_as(const Plan& plan, const WheelPlan& wheel, const WheelName& name) {
    const bool fits_machine = std::ranges::any_of(name.platforms, [&](const std::string& tag) {
        return linux_machine(tag).value_or(tag) == wheel.machine;
    });
    const bool fits_python = wheel.python.empty() || has(name.pythons, python_tag(wheel.python)) ||
                             !name.abis[0].starts_with("cp");
    const std::string label =
        plan.recipe.wheel.split == Split::local ? cut(name.version, "+").second : name.project;
    const bool fits_variant =
        wheel.variant.empty() || ("_" + escaped_name(label)).ends_with("_" + escaped_name(wheel.variant));
    const bool is_only_choice = !plan.recipe.wheel.pure && name.platforms == Strings{"any"};
    return (fits_machine || is_only_choice) && (wheel.is_pure() || (fits_python && fits_variant));
}

const WheelPlan* match_wheel(const Plan& plan, const WheelName& name) {
    const auto closeness = [&](const WheelPlan& wheel) {
        return std::pair(wheel.variant.size(), has(name.pythons, python_tag(wheel.python)));
    };
    const WheelPlan* best = nullptr;
    for (const WheelPlan& wheel : plan.wheels) {
        if (serves_as(plan, wheel, name) && (best == nullptr || closeness(wheel) > closeness(*best)))
            best = &wheel;
    }
    return best;
}

}  // namespace relctl
