#include "recipe/wheel_name.hpp"

#include "base/lists.hpp"

namespace relctl {
namespace {

// What the recipe tells the backend, or the commands that run it.
std::string backend_instructions(const Plan& plan, const WheelPlan& wheel) {
    Json words{plan.recipe.wheel.config_settings, plan.recipe.wheel.env};
    for (const std::string& id : wheel.cores) {
        const CorePlan& core = plan.core(id);
        if (core.command && core.makes_wheel())
            words.push_back({core.command->setup, core.command->command, core.env});
    }
    return to_text(words);
}

void choose_tags(WheelName& name, const Plan& plan, const WheelPlan& wheel, const std::string& instructions) {
    const WheelSettings& settings = plan.recipe.wheel;
    const bool is_pure_project =
        plan.project.is_pure && settings.config_settings.empty() &&
        std::ranges::none_of(wheel.cores, [&](const std::string& id) { return plan.core(id).makes_wheel(); });
    const auto set = [&](const std::string& python, const std::string& abi) {
        name.pythons = {python};
        name.abis = {abi};
    };
    if (!wheel.is_pure() && !settings.abi3.empty()) {
        set(python_tag(settings.abi3), "abi3");
    } else if (wheel.is_for_one_python) {
        const bool is_open = !is_pure_project && (plan.project.may_use_abi3 || mentions_abi3(instructions));
        set(is_open ? "cp*" : python_tag(wheel.python), is_open ? "*" : python_tag(wheel.python));
    } else if (wheel.is_pure() || is_pure_project) {
        set("py3", "none");
    } else {
        set("*", "*");
    }
}

}  // namespace

std::string project_with_variant(const Plan& plan, const std::string& project, const std::string& variant) {
    return !variant.empty() && plan.recipe.wheel.split == Split::suffix ? project + "-" + variant : project;
}

std::string version_with_variant(const Plan& plan, const std::string& version, const std::string& variant) {
    if (variant.empty() || plan.recipe.wheel.split != Split::local) return version;
    return version + (contains(version, "+") ? "." : "+") + variant;
}

WheelName planned_name(const Plan& plan, const WheelPlan& wheel) {
    const std::string instructions = backend_instructions(plan, wheel);
    // A command may edit the project's name or version before it builds.
    const bool may_edit = contains(instructions, "pyproject.toml");
    const Pyproject& project = plan.project;
    const bool knows_version = !may_edit && !project.extends_version && normal_version(project.version);
    const std::string version =
        version_with_variant(plan, knows_version ? project.version : "0", wheel.variant);
    WheelName name{
        .project = escaped_name(
            project_with_variant(plan, project.name.empty() || may_edit ? "*" : project.name, wheel.variant)),
        .version = normal_version(version).value_or(version),
        .platforms = {wheel.is_pure() ? "any" : plan.recipe.policy.policy() + "_" + wheel.machine}};
    if (!knows_version) name.version.replace(0, 1, "*");
    choose_tags(name, plan, wheel, instructions);
    return name;
}

bool fits_planned_name(const WheelName& name, const WheelName& planned) {
    const auto any_fits = [](const Strings& tags, const Strings& patterns) {
        return std::ranges::any_of(tags, [&](const std::string& tag) { return matches_any(patterns, tag); });
    };
    return matches_glob(planned.project, name.project) &&
           (planned.version.starts_with('*') || planned.version == name.version) &&
           any_fits(name.pythons, planned.pythons) && any_fits(name.abis, planned.abis) &&
           any_fits(name.platforms, planned.platforms);
}

}  // namespace relctl
