#include "plan/selection.hpp"

#include <fmt/format.h>
#include <ranges>

#include "plan/merging.hpp"

namespace relctl {
namespace {

void keep_cores_of_wheels(Plan& plan) {
    Strings needed;
    for (const WheelSpec& wheel : plan.wheels) append(needed, wheel.cores);
    for (BuildSpec& core : std::exchange(plan.cores, {}))
        (std::ranges::contains(needed, core.id) ? plan.cores : plan.unsampled).push_back(std::move(core));
}

// The sdist goes with the wheel whose requirements it states, so that parts which add up have one.
void keep_wheels(Plan& plan, const std::function<bool(const WheelSpec&)>& is_kept) {
    const WheelSpec* plain = find_first(plan.wheels, [](const WheelSpec& wheel) { return !wheel.variant; });
    if (!is_kept(plain != nullptr ? *plain : plan.wheels.at(0))) plan.recipe.wheel.sdist.reset();
    std::erase_if(plan.wheels, std::not_fn(is_kept));
    keep_cores_of_wheels(plan);
}

// Those that it does not share with the other variants.
std::vector<const BuildSpec*> own_cores(const Plan& plan, const WheelSpec& wheel) {
    std::vector<const BuildSpec*> cores;
    const std::optional<std::string>& variant = wheel.copy_of ? wheel.copy_of : wheel.variant;
    for (const std::string& id : wheel.cores) {
        if (!variant || plan.core(id).placement.variant == variant) cores.push_back(&plan.core(id));
    }
    return cores;
}

std::string trial_group(const Plan& plan, const WheelSpec& build) {
    for (const BuildSpec* core : own_cores(plan, build)) {
        if (const std::optional<Torch>& torch = core->environment.torch)
            return join(
                {core->machine(), core->cuda_version().value_or(Version()).text(), torch->version.text()});
    }
    return "";
}

// In the plan's order. One part has all of a release whose wheels depend on each other, or may be absent.
Strings trial_group_names(const Plan& plan) {
    Strings names;
    if (plan.recipe.wheel.pure || plan.recipe.require != Strings{"all"}) return names;
    for (const WheelSpec& wheel : plan.wheels) {
        for (const WheelSpec& build : wheel.parts()) {
            if (const std::string name = trial_group(plan, build); !std::ranges::contains(names, name))
                names.push_back(name);
        }
    }
    return names;
}

}  // namespace

void keep_sample(Plan& plan) {
    std::erase_if(plan.wheels, [](const WheelSpec& wheel) { return wheel.copy_of.has_value(); });
    std::vector<WheelSpec> kept;
    for (const auto& wheels :
         plan.wheels | std::views::chunk_by([](const WheelSpec& one, const WheelSpec& next) {
             return one.machine == next.machine;
         })) {
        kept.push_back(wheels.front());
        if (wheels.size() > 1) kept.push_back(wheels.back());
    }
    plan.wheels = kept;
    keep_cores_of_wheels(plan);
}

void keep_only(Plan& plan, const Strings& names, bool trims) {
    Strings values;
    Strings cores;
    for (std::string& word : split(join(names, ","), ", ")) {
        // As in torch=2.11,2.14.
        if (!values.empty() && digits.contains(word[0]))
            word.insert(0, split_once(values.back(), "=").first + "=");
        (word.contains('=') ? values : cores).push_back(word);
    }
    const auto is_chosen = [&](const WheelSpec& wheel) {
        return std::ranges::any_of(own_cores(plan, wheel), [&](const BuildSpec* core) {
            BuildSpec in_wheel = *core;
            if (wheel.python) in_wheel.cell.emplace("python", *wheel.python);
            return (values.empty() || selects(join(values, ","), in_wheel)) &&
                   (cores.empty() ||
                    std::ranges::any_of(cores, [&](const auto& name) { return selects(name, *core); }));
        });
    };
    // A misspelt value beside a right one would leave its wheels out in silence.
    for (const std::string& word : joined(values, cores)) {
        const bool is_python_of_wheel = std::ranges::any_of(plan.wheels, [&](const WheelSpec& wheel) {
            return word == "python=" + wheel.python.value_or("-");
        });
        if (!is_python_of_wheel) std::ignore = plan.select({word});
    }
    if (std::ranges::none_of(plan.wheels, is_chosen) || (values.empty() && cores.empty())) {
        throw Error(Exit::usage, fmt::format("no wheel of the plan is for `{}`", join(names, ",")),
                    "`relctl plan` lists the wheels, and the cells that are skipped");
    }
    Strings built;
    std::vector<Strings> kept;
    for (const WheelSpec& wheel : merge_wheels(plan.wheels, plan.recipe)) {
        const std::vector<WheelSpec> builds = wheel.parts();
        for (const WheelSpec& build : builds) {
            if (is_chosen(build)) append(built, build.cores);
            if (!trims && builds.size() > 1 && std::ranges::any_of(builds, is_chosen))
                kept.push_back(build.cores);
        }
    }
    keep_wheels(plan, [&](const WheelSpec& wheel) {
        return is_chosen(wheel) || std::ranges::contains(kept, wheel.cores);
    });
    for (const BuildSpec& core : plan.cores) {
        if (!std::ranges::contains(built, core.id)) plan.stored.push_back(core.id);
    }
}

std::vector<Strings> trial_groups(const Plan& plan) {
    const Strings names = trial_group_names(plan);
    std::vector<Strings> groups(names.size());
    for (const WheelSpec& wheel : plan.wheels) {
        for (const WheelSpec& build : wheel.parts()) {
            const auto name = std::ranges::find(names, trial_group(plan, build));
            if (name != names.end())
                append(groups[static_cast<std::size_t>(name - names.begin())], build.cores);
        }
    }
    return groups;
}

void keep_part(Plan& plan, Share part) {
    const Strings names = trial_group_names(plan);
    const auto is_in_part = [&](const WheelSpec& build) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(names, trial_group(plan, build)) - names.begin());
        return (index * part.count / std::max<std::size_t>(names.size(), 1)) + 1 == part.number;
    };
    for (const WheelSpec& wheel : plan.wheels) {
        for (const WheelSpec& build : wheel.builds) {
            if (!is_in_part(build)) plan.tried_elsewhere.push_back(build.cores);
        }
    }
    keep_wheels(plan, [&](const WheelSpec& wheel) { return std::ranges::any_of(wheel.parts(), is_in_part); });
}

}  // namespace relctl
