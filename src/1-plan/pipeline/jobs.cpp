#include "pipeline/jobs.hpp"

#include <cmath>
#include <fmt/format.h>
#include <set>

#include "plan/selection.hpp"
#include "stages/ledger.hpp"

namespace relctl {
namespace {

using Cores = std::vector<const BuildSpec*>;

constexpr std::uint64_t gigabyte = 1'000'000'000;

// A builder and its copy in an engine, with room to work in. NVIDIA's wheels for a torch. Its own files, and
// Triton's, for one Python.
constexpr std::uint64_t disk_for_builder = 6 * gigabyte;
constexpr std::uint64_t disk_for_torch = 7 * gigabyte / 2;
constexpr std::uint64_t disk_for_torch_of_python = 3 * gigabyte / 2;

// Of the first cell's time, as docs/performance.md has them for causal-conv1d.
constexpr double share_of_further_torch = 0.16;
constexpr double share_of_further_cell = 0.07;

// A job is planned to fill a third of its time, since runners and shards differ.
constexpr double safety_factor = 3;
constexpr std::size_t most_jobs_in_matrix = 256;  // GitHub's limit.
constexpr unsigned most_shards_of_job = 200;      // GitLab's.

std::optional<Version> torch_of(const BuildSpec* core) {
    return core->environment.torch.transform([](const Torch& torch) { return torch.version; });
}

// The Pythons for each torch.
std::map<Version, std::set<std::string>> torches_of(const Cores& cores) {
    std::map<Version, std::set<std::string>> torches;
    for (const BuildSpec* core : cores) {
        if (const auto torch = torch_of(core)) torches[*torch].insert(core->environment.python.value_or(""));
    }
    return torches;
}

std::uint64_t disk_for_torches(const Cores& cores) {
    std::uint64_t disk = 0;
    for (const auto& [torch, pythons] : torches_of(cores))
        disk += disk_for_torch + (pythons.size() * disk_for_torch_of_python);
    return disk;
}

// Into how few even parts the groups can be cut, so that each part's torches fit the disk.
std::size_t parts_that_fit(const std::vector<Cores>& groups, const Runners& runners) {
    std::uint64_t largest = 1;
    for (const Cores& group : groups) largest = std::max(largest, disk_for_torches(group));
    const std::uint64_t room = runners.disk - std::min(runners.disk, disk_for_builder);
    const std::size_t fit = std::max<std::size_t>(room / largest, 1);
    return std::max<std::size_t>((groups.size() + fit - 1) / fit, 1);
}

std::vector<Cores> grouped_by(const Cores& cores,
                              const std::function<std::string(const BuildSpec*)>& key_of) {
    std::vector<Cores> groups;
    std::map<std::string, std::size_t> places;
    for (const BuildSpec* core : cores) {
        const auto [place, is_new] = places.emplace(key_of(core), groups.size());
        if (is_new) groups.emplace_back();
        groups[place->second].push_back(core);
    }
    return groups;
}

// Only the cells of one core's own build share stages. An optional core may fail alone.
std::string job_family(const BuildSpec* core) {
    return core->own_build() == nullptr ? core->id : call_family(*core) + (core->required ? "" : " optional");
}

JobEstimate estimate_of(const Cores& cores, const fs::path& project, const Runners& runners) {
    const Workload known = Ledger::workload_of(project, map_each(cores, std::mem_fn(&BuildSpec::id)));
    JobEstimate estimate{.disk = disk_for_builder + disk_for_torches(cores)};
    int stated_seconds = 0;
    for (const BuildSpec* core : cores) {
        stated_seconds = std::max(stated_seconds, core->environment.compile_seconds.value_or(0));
        estimate.memory = std::max(estimate.memory, core->environment.memory.value_or(known.memory));
    }
    const auto count = static_cast<double>(cores.size());
    if (stated_seconds > 0) {
        const auto torches = static_cast<double>(std::max<std::size_t>(torches_of(cores).size(), 1));
        estimate.source = "recipe";
        estimate.processor_seconds = stated_seconds * (1 + (share_of_further_torch * (torches - 1)) +
                                                       (share_of_further_cell * (count - torches)));
    } else if (known.cores > 0) {
        estimate.source = "history";
        estimate.processor_seconds =
            known.processor_seconds *
            (1 + (share_of_further_cell * (count - static_cast<double>(known.cores))));
    }
    const std::uint64_t fitting = runners.memory / 10 * 9 / std::max<std::uint64_t>(estimate.memory, 1);
    estimate.seconds = estimate.processor_seconds /
                       static_cast<double>(std::clamp<std::uint64_t>(fitting, 1, runners.processors));
    return estimate;
}

unsigned shards_for(const CoreJob& job, const Runners& runners) {
    const bool has_no_stages = std::ranges::any_of(job.cores, [](const BuildSpec* core) {
        return core->environment.uses_sccache || core->environment.docker_host;
    });
    const double needed = std::ceil(job.estimate.seconds * safety_factor / runners.seconds_for_build());
    return needed < 2 || has_no_stages ? 0
                                       : static_cast<unsigned>(std::min<double>(needed, most_shards_of_job));
}

void fit_into_one_matrix(std::vector<CoreJob>& jobs) {
    const auto shards = [&] {
        return std::ranges::fold_left(map_each(jobs, std::mem_fn(&CoreJob::shards)), 0U, std::plus());
    };
    while (shards() > most_jobs_in_matrix) --std::ranges::max_element(jobs, {}, &CoreJob::shards)->shards;
}

std::vector<Strings> parts_of(const Plan& plan, const Pipeline& pipeline) {
    const std::vector<Cores> groups = map_each(trial_groups(plan), [&](const Strings& ids) {
        return map_each(ids, [&](const std::string& id) { return &plan.core(id); });
    });
    std::vector<Strings> parts(parts_that_fit(groups, pipeline.runners));
    for (unsigned index = 0; index < parts.size(); ++index) {
        Plan part = plan;
        keep_part(part, {index + 1, static_cast<unsigned>(parts.size())});
        for (const CoreJob& job : pipeline.jobs) {
            if (std::ranges::any_of(job.cores, [&](const BuildSpec* core) {
                    return std::ranges::contains(part.cores, core->id, &BuildSpec::id);
                }))
                parts[index].push_back(job.id());
        }
    }
    return parts;
}

}  // namespace

// GitHub promises 14 GB of disk, and the workflow frees more.
Runners Runners::of(const std::string& service, const CiSettings& recipe, bool cross_compiles) {
    Runners runners =
        service == "gitlab"
            ? Runners{{{"x86_64", "saas-linux-small-amd64"}, {"aarch64", "saas-linux-small-arm64"}},
                      2,
                      8 * gigabyte,
                      25 * gigabyte,
                      3 * 3600}
            : Runners{{{"x86_64", "ubuntu-24.04"}, {"aarch64", "ubuntu-24.04-arm"}},
                      4,
                      16 * gigabyte,
                      40 * gigabyte,
                      6 * 3600};
    for (const auto& [machine, label] : recipe.runners) runners.labels[machine] = label;
    if (cross_compiles) runners.labels.erase("aarch64");
    if (recipe.processors) runners.processors = static_cast<unsigned>(*recipe.processors);
    runners.memory = recipe.memory.value_or(runners.memory);
    runners.disk = recipe.disk.value_or(runners.disk);
    runners.timeout_seconds = recipe.timeout_seconds.value_or(runners.timeout_seconds);
    return runners;
}

const std::string& Runners::label_for(const std::string& machine) const {
    return labels.at(labels.contains(machine) ? machine : "x86_64");
}

int Runners::seconds_for_build() const { return timeout_seconds - std::min(timeout_seconds / 4, 20 * 60); }

std::string CoreJob::name() const {
    return cores.size() == 1 ? id() : fmt::format("{} and {} more", id(), cores.size() - 1);
}

Pipeline pipeline_of(const Plan& plan, Runners runners) {
    Pipeline pipeline{.runners = std::move(runners)};
    for (const Cores& family : grouped_by(plan.select({}), job_family)) {
        const std::vector<Cores> torches = grouped_by(
            family, [](const BuildSpec* core) { return torch_of(core).value_or(Version()).text(); });
        std::vector<CoreJob> jobs(parts_that_fit(torches, pipeline.runners));
        for (std::size_t index = 0; index < torches.size(); ++index)
            append(jobs[index * jobs.size() / torches.size()].cores, torches[index]);
        append(pipeline.jobs, jobs);
    }
    for (CoreJob& job : pipeline.jobs) {
        job.estimate = estimate_of(job.cores, plan.recipe.source, pipeline.runners);
        job.shards = shards_for(job, pipeline.runners);
    }
    fit_into_one_matrix(pipeline.jobs);
    pipeline.parts = parts_of(plan, pipeline);
    return pipeline;
}

}  // namespace relctl
