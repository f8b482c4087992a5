#include "plan/wheel_name.hpp"

#include <algorithm>

#include "packaging/pythons.hpp"
#include "packaging/variants.hpp"

namespace relctl {
namespace {

// What the recipe tells the backend, or the commands that run it.
std::string backend_instructions(const Plan& plan, const WheelSpec& wheel) {
    Json words{plan.recipe.wheel.config_settings, plan.recipe.wheel.env};
    for (const std::string& id : wheel.cores) {
        const BuildSpec& core = plan.core(id);
        if (!core.makes_wheel()) continue;
        words.push_back({core.own_build()->setup, core.environment.env,
                         core.backend() != nullptr ? Json(core.backend()->config_settings)
                                                   : Json(core.command()->command)});
    }
    return to_text(words);
}

void choose_tags(WheelName& name, const Plan& plan, const WheelSpec& wheel, const std::string& instructions) {
    const WheelSettings& settings = plan.recipe.wheel;
    const bool is_pure_project =
        plan.project.is_pure && settings.config_settings.empty() &&
        std::ranges::none_of(wheel.cores, [&](const std::string& id) { return plan.core(id).makes_wheel(); });
    const auto set = [&](const std::string& python, const std::string& abi) {
        name.pythons = {python};
        name.abis = {abi};
    };
    if (wheel.abi3) {
        set(python_tag(*wheel.abi3), "abi3");
    } else if (wheel.is_for_one_python && wheel.python) {
        // Such a wheel may turn out to be abi3, which only the backend knows.
        const bool is_open = !is_pure_project && !is_free_threaded(*wheel.python) && !settings.abi3 &&
                             (plan.project.may_use_abi3 || mentions_abi3(instructions));
        set(is_open ? "cp*" : python_tag(*wheel.python), is_open ? "*" : abi_tag(*wheel.python));
    } else if (wheel.is_pure() || is_pure_project || plan.project.serves_any_python()) {
        set(wheel.is_pure() || is_pure_project ? "py3" : plan.project.python_api.value_or(""), "none");
    } else {
        set("*", "*");
    }
}

bool fits_python(const WheelSpec& wheel, const WheelName& name) {
    if (!wheel.builds.empty())
        return std::ranges::any_of(wheel.builds,
                                   [&](const WheelSpec& each) { return fits_python(each, name); });
    if (!wheel.python) return true;
    if (name.abis[0] != "abi3")
        return !name.abis[0].starts_with("cp") || std::ranges::contains(name.abis, abi_tag(*wheel.python));
    const Version floor = python_release("3." + split_once(name.pythons[0], "cp3").second);
    return wheel.abi3 || (!is_free_threaded(*wheel.python) && floor <= python_release(*wheel.python));
}

// The end of a wheel variant's name. Empty for any other wheel.
std::string variant_label(const Plan& plan, const WheelSpec& wheel) {
    if (plan.split != Split::variant || !wheel.variant) return {};
    const bool has_cuda = std::ranges::any_of(
        wheel.cores, [&](const std::string& id) { return plan.core(id).cuda.has_value(); });
    return has_cuda ? replace_all(lower(*wheel.variant), "-", "_") : null_variant;
}

}  // namespace

std::string project_with_variant(const Plan& plan, const std::string& project,
                                 const std::optional<std::string>& variant) {
    return variant && plan.split == Split::suffix ? project + "-" + *variant : project;
}

std::string version_with_variant(const Plan& plan, const std::string& version,
                                 const std::optional<std::string>& variant) {
    if (!variant || plan.split != Split::local) return version;
    return version + (version.contains('+') ? "." : "+") + *variant;
}

WheelName planned_name(const Plan& plan, const WheelSpec& wheel) {
    const std::string instructions = backend_instructions(plan, wheel);
    // A command may edit the project's name or version before it builds.
    const bool may_edit = instructions.contains("pyproject.toml");
    const Pyproject& project = plan.project;
    const bool knows_version =
        !may_edit && !project.extends_version && normal_version(project.version.value_or(""));
    const std::string version =
        version_with_variant(plan, knows_version ? project.version.value_or("") : "0", wheel.variant);
    WheelName name{.project = escaped_name(project_with_variant(
                       plan, may_edit ? "*" : project.name.value_or("*"), wheel.variant)),
                   .version = normal_version(version).value_or(version),
                   .platforms = {platform_tag(plan, wheel)}};
    name.variant = variant_label(plan, wheel);
    if (!knows_version) name.version.replace(0, 1, "*");
    choose_tags(name, plan, wheel, instructions);
    return name;
}

WheelName published_name(const Plan& plan, const WheelSpec& wheel, const WheelName& planned) {
    WheelName name = plan.edition.applied_to(planned);
    const std::string label = replace_all(replace_all(wheel.variant.value_or(""), "-", "."), "_", ".");
    if (plan.recipe.wheel.keeps_case && plan.split == Split::local && name.version.ends_with(lower(label)))
        name.version.replace(name.version.size() - label.size(), label.size(), label);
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

bool serves_as(const Plan& plan, const WheelSpec& wheel, const WheelName& name) {
    const bool fits_machine = std::ranges::any_of(name.platforms, [&](const std::string& tag) {
        return linux_machine(tag).value_or(tag) == wheel.machine.value_or("any");
    });
    const std::string label =
        plan.split == Split::local ? split_once(name.version, "+").second : name.project;
    const bool fits_variant =
        plan.split == Split::variant
            ? name.variant == wheel.name.variant
            : !wheel.variant || ("_" + escaped_name(label)).ends_with("_" + escaped_name(*wheel.variant));
    const bool is_only_choice = !plan.recipe.wheel.pure && name.platforms == Strings{"any"};
    return (fits_machine || is_only_choice) &&
           (wheel.is_pure() || (fits_python(wheel, name) && fits_variant));
}

const WheelSpec* match_wheel(const Plan& plan, const WheelName& name) {
    const auto closeness = [&](const WheelSpec& wheel) {
        return std::pair(wheel.variant.value_or("").size(),
                         wheel.python && std::ranges::contains(name.pythons, python_tag(*wheel.python)));
    };
    const WheelSpec* best = nullptr;
    for (const WheelSpec& wheel : plan.wheels) {
        if (serves_as(plan, wheel, name) && (best == nullptr || closeness(wheel) > closeness(*best)))
            best = &wheel;
    }
    return best;
}

std::string platform_tag(const Plan& plan, const WheelSpec& wheel) {
    return wheel.machine ? plan.recipe.policy.policy() + "_" + *wheel.machine : "any";
}

}  // namespace relctl
