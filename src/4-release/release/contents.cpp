#include "release/contents.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "packaging/pythons.hpp"
#include "packaging/requirement.hpp"
#include "plan/wheel_name.hpp"
#include "rules/checks.hpp"

namespace relctl {
namespace {

// Cores that go into every wheel do not make a variant's wheel by themselves.
bool has_own_core(const WheelContents& wheel) {
    return std::ranges::any_of(wheel.cores, [&](const GatedCore* core) {
        const std::optional<std::string>& variant =
            wheel.spec.copy_of ? wheel.spec.copy_of : wheel.spec.variant;
        return !variant || core->spec->placement.variant == variant;
    });
}

void add_needs(Strings& list, const Strings& more) {
    for (const std::string& text : more) {
        if (!std::ranges::contains(list, text)) list.push_back(text);
    }
}

// Another run builds that wheel's binaries. They are taken to need what this run's do.
void add_needs_of_siblings(WheelNeeds& needs, const std::vector<WheelContents>& written, const Plan& plan) {
    const bool has_twin = std::ranges::any_of(written, [&](const WheelContents& each) {
        return each.spec.variant == needs.wheel.variant && each.spec.python == needs.wheel.python;
    });
    for (const WheelContents& each : written) {
        if (each.spec.variant != needs.wheel.variant || (has_twin && each.spec.python != needs.wheel.python))
            continue;
        for (const GatedCore* core : each.cores)
            add_needs(needs.requirements, derived_requirements(*core, plan));
    }
}

std::vector<WheelNeeds> needs_of_release(const Plan& plan, const std::vector<WheelContents>& written) {
    std::vector<WheelNeeds> all;
    for (const auto& [wheel, stated] : plan.whole_release) {
        WheelNeeds needs{.wheel = wheel};
        const WheelContents* here = find_first(written, [&](const WheelContents& each) {
            return std::tie(each.spec.machine, each.spec.python, each.spec.variant) ==
                   std::tie(wheel.machine, wheel.python, wheel.variant);
        });
        if (here != nullptr) {
            for (const GatedCore* core : here->cores)
                add_needs(needs.requirements,
                          joined(core->spec->placement.requirements, derived_requirements(*core, plan)));
        } else if (std::ranges::contains(map_each(plan.wheels, std::mem_fn(&WheelSpec::machine)),
                                         wheel.machine)) {
            continue;
        } else {
            add_needs(needs.requirements, stated);
            add_needs_of_siblings(needs, written, plan);
        }
        all.push_back(std::move(needs));
    }
    return all;
}

// Holds where an installer would take one of these wheels.
std::string marker_for(const std::vector<const WheelSpec*>& wheels) {
    Strings places;
    for (const WheelSpec* wheel : wheels) {
        const bool names_python =
            wheel->is_for_one_python && !wheel->abi3 && wheel->name.abis != Strings{"*"};
        places.push_back(fmt::format(R"(platform_machine == "{}")", wheel->machine.value_or("any")) +
                         (names_python ? fmt::format(R"( and python_version == "{}")",
                                                     python_release(wheel->python.value_or("")).text())
                                       : ""));
    }
    sort_unique(places);
    return R"(sys_platform == "linux" and )" +
           (places.size() == 1 ? places[0] : "(" + join(places, " or ") + ")");
}

std::string with_marker(const std::string& text, const std::string& marker) {
    const Requirement requirement = Requirement::parse(text);
    const bool has_url = !requirement.url.empty();
    return fmt::format("{}{}; {}{}", trim(split_once(text, has_url ? " ;" : ";").first), has_url ? " " : "",
                       requirement.marker.empty() ? "" : "(" + requirement.marker + ") and ", marker);
}

// Resolvers such as uv read one file of a version, and take its dependencies for those of all. So
// every file lists them all, with a marker on those that only some wheels need.
Strings shared_requirements(const std::vector<WheelNeeds>& release, const std::optional<std::string>& variant,
                            const Plan& plan) {
    std::size_t wheels = 0;
    Strings texts;
    std::map<std::string, std::vector<const WheelSpec*>> needed_by;
    for (const WheelNeeds& needs : release) {
        if (needs.wheel.variant != variant) continue;
        ++wheels;
        for (const std::string& text : needs.requirements) {
            if (!needed_by.contains(text)) texts.push_back(text);
            needed_by[text].push_back(&needs.wheel);
        }
    }
    const bool has_sdist = !variant && plan.recipe.wheel.sdist;
    return map_each(texts, [&](const std::string& text) {
        return needed_by[text].size() == wheels && !has_sdist
                   ? text
                   : with_marker(text, marker_for(needed_by[text]));
    });
}

}  // namespace

std::vector<WheelContents> choose_wheels(const Plan& plan, const GatedCores& cores,
                                         std::vector<Finding>& findings) {
    std::vector<WheelContents> wheels;
    for (const WheelSpec& planned : plan.wheels) {
        WheelContents wheel{.spec = planned, .cores = cores.of(planned)};
        if (planned.is_pure() || has_own_core(wheel)) {
            wheels.push_back(std::move(wheel));
            continue;
        }
        findings.push_back(
            {.rule = &rule::core_missing,
             .severity = Severity::warning,
             .message = fmt::format("{} was not written, as it lacks {}", planned.name.file_name(),
                                    join(planned.cores)),
             .hint = "build those cores, and list them in `require` if the release needs them"});
    }
    // `require: none` allows a release of the Python files alone.
    if (wheels.empty() && cores.all().empty() && !plan.wheels.at(0).variant) {
        WheelSpec plain{.python = plan.wheels[0].python, .index = plan.wheels[0].index};
        plain.name = planned_name(plan, plain);
        // The backend may have modules of its own, and then its wheel is not pure.
        if (!plan.project.is_pure) plain.name.pythons = plain.name.abis = plain.name.platforms = {"*"};
        plain.machine = plan.wheels[0].machine;
        wheels.push_back({.spec = plain});
    }
    const std::vector<WheelNeeds> release = needs_of_release(plan, wheels);
    for (WheelContents& wheel : wheels)
        wheel.requirements = shared_requirements(release, wheel.spec.variant, plan);
    return wheels;
}

Strings derived_requirements(const GatedCore& core, const Plan& plan) {
    const Strings dropped = map_each(plan.recipe.wheel.drop_requires, escaped_name);
    const Strings replaced = map_each(core.spec->placement.requirements, [](const std::string& text) {
        return escaped_name(Requirement::parse(text).name);
    });
    Strings texts;
    for (const DerivedRequirement& requirement : core.info.requirements) {
        const std::string name = escaped_name(requirement.name);
        if (!std::ranges::contains(replaced, name) &&
            (is_abi_pin(requirement) || !matches_any(dropped, name)))
            texts.push_back(requirement.text());
    }
    return texts;
}

}  // namespace relctl
