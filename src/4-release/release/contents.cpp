#include "release/contents.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "plan/wheel_name.hpp"
#include "release/requirements.hpp"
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

}  // namespace

std::vector<WheelContents> choose_wheels(const Plan& plan, const GatedCores& cores,
                                         std::vector<Finding>& findings) {
    std::vector<WheelContents> wheels;
    for (const WheelSpec& planned : plan.wheels) {
        WheelContents wheel{.spec = planned, .cores = cores.of(planned)};
        for (const WheelSpec& build : planned.builds)
            wheel.builds.push_back({.spec = build, .cores = cores.of(build)});
        if (planned.is_pure() || (has_own_core(wheel) && std::ranges::all_of(wheel.builds, has_own_core))) {
            wheels.push_back(std::move(wheel));
            continue;
        }
        Strings absent = planned.cores;
        for (const GatedCore* core : wheel.cores) std::erase(absent, core->spec->id);
        findings.push_back(
            {.rule = &rule::core_missing,
             .severity = Severity::warning,
             .message =
                 fmt::format("{} was not written, as it lacks {}", planned.name.file_name(), join(absent)),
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
    add_requirements(wheels, plan);
    return wheels;
}

}  // namespace relctl
