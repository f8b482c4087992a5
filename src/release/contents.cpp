#include "release/contents.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "recipe/wheel_name.hpp"
#include "wheel/metadata.hpp"

namespace relctl {
namespace {

// Cores that go into every wheel do not make a variant's wheel by themselves.
bool has_own_core(const WheelContents& wheel) {
    return std::ranges::any_of(wheel.cores, [&](const GatedCore* core) {
        return wheel.plan.variant.empty() || core->plan->variant == wheel.plan.variant;
    });
}

// A wheel of the release, on any processor, and what its cores require.
struct Needs {
    WheelPlan wheel;
    Strings requirements;
};

void add_needs(Strings& list, const CorePlan& core) {
    for (const std::string& text : core.requirements) {
        if (!has(list, text)) list.push_back(text);
    }
}

std::vector<Needs> needs_of_release(const Plan& plan, const std::vector<WheelContents>& written) {
    // With --machine, other runs write the rest of the release.
    const Plan whole =
        plan.recipe.machines.size() > 1 ? load_plan(plan.recipe.file, {.find_sources = false}) : plan;
    std::vector<Needs> all;
    for (const WheelPlan& wheel : whole.wheels) {
        Needs needs{.wheel = wheel};
        const WheelContents* here = find_first(written, [&](const WheelContents& each) {
            return std::tie(each.plan.machine, each.plan.python, each.plan.variant) ==
                   std::tie(wheel.machine, wheel.python, wheel.variant);
        });
        if (here != nullptr) {
            for (const GatedCore* core : here->cores) add_needs(needs.requirements, *core->plan);
        } else if (has(map_each(plan.wheels, std::mem_fn(&WheelPlan::machine)), wheel.machine)) {
            continue;
        } else {
            for (const std::string& id : wheel.cores) add_needs(needs.requirements, whole.core(id));
        }
        all.push_back(std::move(needs));
    }
    return all;
}

// Holds where an installer would take one of these wheels.
std::string marker_for(const std::vector<const WheelPlan*>& wheels, const Plan& plan) {
    Strings places;
    for (const WheelPlan* wheel : wheels) {
        const bool names_python =
            wheel->is_for_one_python && plan.recipe.wheel.abi3.empty() && wheel->name.abis != Strings{"*"};
        places.push_back(fmt::format(R"(platform_machine == "{}")", wheel->machine) +
                         (names_python ? fmt::format(R"( and python_version == "{}")", wheel->python) : ""));
    }
    sort_unique(places);
    return R"(sys_platform == "linux" and )" +
           (places.size() == 1 ? places[0] : "(" + join(places, " or ") + ")");
}

std::string with_marker(const std::string& text, const std::string& marker) {
    const Requirement requirement = Requirement::parse(text);
    const bool has_url = !requirement.url.empty();
    return fmt::format("{}{}; {}{}", trim(cut(text, has_url ? " ;" : ";").first), has_url ? " " : "",
                       requirement.marker.empty() ? "" : "(" + requirement.marker + ") and ", marker);
}

// Resolvers such as uv read one file of a version, and take its dependencies for those of all. So
// every file lists them all, with a marker on those that only some wheels need.
Strings shared_requirements(const std::vector<Needs>& release, const std::string& variant, const Plan& plan) {
    std::size_t wheels = 0;
    Strings texts;
    std::map<std::string, std::vector<const WheelPlan*>> needed_by;
    for (const Needs& needs : release) {
        if (needs.wheel.variant != variant) continue;
        ++wheels;
        for (const std::string& text : needs.requirements) {
            if (!needed_by.contains(text)) texts.push_back(text);
            needed_by[text].push_back(&needs.wheel);
        }
    }
    const bool has_sdist = variant.empty() && plan.recipe.wheel.sdist;
    return map_each(texts, [&](const std::string& text) {
        return needed_by[text].size() == wheels && !has_sdist
                   ? text
                   : with_marker(text, marker_for(needed_by[text], plan));
    });
}

}  // namespace

std::vector<WheelContents> choose_wheels(const Plan& plan, const GatedCores& cores,
                                         std::vector<Finding>& findings) {
    std::vector<WheelContents> wheels;
    for (const WheelPlan& planned : plan.wheels) {
        WheelContents wheel{.plan = planned, .cores = cores.of(planned)};
        if (planned.is_pure() || has_own_core(wheel)) {
            wheels.push_back(std::move(wheel));
            continue;
        }
        findings.push_back(
            {.rule = "core-missing",
             .severity = Severity::warning,
             .message = fmt::format("{} was not written, as it lacks {}", planned.name.file_name(),
                                    join(planned.cores)),
             .hint = "build those cores, and list them in `require` if the release needs them"});
    }
    // `require: none` allows a release of the Python files alone.
    if (wheels.empty() && cores.all().empty() && plan.wheels.at(0).variant.empty()) {
        WheelPlan plain{.python = plan.wheels[0].python, .machine = "any"};
        plain.name = planned_name(plan, plain);
        // The backend may have modules of its own, and then its wheel is not pure.
        if (!plan.project.is_pure) plain.name.pythons = plain.name.abis = plain.name.platforms = {"*"};
        plain.machine = plan.wheels[0].machine;
        wheels.push_back({.plan = plain});
    }
    const std::vector<Needs> release = needs_of_release(plan, wheels);
    for (WheelContents& wheel : wheels)
        wheel.requirements = shared_requirements(release, wheel.plan.variant, plan);
    return wheels;
}

}  // namespace relctl
