#include "plan/jobs.hpp"

#include <ranges>

namespace relctl {
namespace {

// Each takes up to 5 GB.
constexpr std::size_t most_torches_in_job = 4;

}  // namespace

std::vector<std::vector<const BuildSpec*>> jobs_of(const Plan& plan) {
    std::vector<std::vector<const BuildSpec*>> jobs;
    std::map<std::string, std::size_t> job_of_group;
    std::map<std::string, std::map<Version, std::size_t>> torches_of_family;
    for (const BuildSpec& core : plan.cores) {
        // Only the cells of one core's own build share stages. An optional core may fail alone.
        const std::string family =
            core.own_build() == nullptr
                ? core.id
                : join({core.name, kernel_family(core), core.required ? "" : "optional"});
        std::map<Version, std::size_t>& torches = torches_of_family[family];
        const Version torch = core.environment.torch ? core.environment.torch->version : Version();
        const std::size_t part = torches.emplace(torch, torches.size()).first->second / most_torches_in_job;
        const auto [job, is_new] = job_of_group.emplace(family + "\n" + std::to_string(part), jobs.size());
        if (is_new) jobs.emplace_back();
        jobs[job->second].push_back(&core);
    }
    return jobs;
}

void keep_sample(Plan& plan) {
    std::erase_if(plan.wheels, [](const WheelSpec& wheel) { return wheel.copy_of.has_value(); });
    std::vector<WheelSpec> kept;
    Strings needed;
    for (const auto& wheels :
         plan.wheels | std::views::chunk_by([](const WheelSpec& one, const WheelSpec& next) {
             return one.machine == next.machine;
         })) {
        kept.push_back(wheels.front());
        if (wheels.size() > 1) kept.push_back(wheels.back());
        append(needed, joined(wheels.front().cores, wheels.back().cores));
    }
    plan.wheels = kept;
    for (BuildSpec& core : std::exchange(plan.cores, {}))
        (std::ranges::contains(needed, core.id) ? plan.cores : plan.unsampled).push_back(std::move(core));
}

}  // namespace relctl
