#include "output/pipeline.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/progress.hpp"
#include "base/quantity.hpp"
#include "output/layout.hpp"

namespace relctl {
namespace {

constexpr double least_seconds_of_long_job = 600;

Json job_json(const CoreJob& job, const Runners& runners) {
    const BuildSpec& first = *job.cores.at(0);
    const JobEstimate& estimate = job.estimate;
    const auto if_timed = [&](const Json& value) { return estimate.source.empty() ? Json() : value; };
    return {{"id", job.id()},
            {"name", job.name()},
            {"cores", map_each(job.cores, std::mem_fn(&BuildSpec::id))},
            {"family", sha256(call_family(first)).substr(0, 12)},
            {"machine", first.machine()},
            {"required", first.required},
            {"runner", runners.label_for(first.machine())},
            {"timeout_minutes", runners.timeout_seconds / 60},
            {"time_limit", runners.seconds_for_build()},
            {"shards", job.shards},
            {"estimate",
             {{"source", if_timed(estimate.source)},
              {"seconds", if_timed(std::lround(estimate.seconds))},
              {"processor_seconds", if_timed(std::lround(estimate.processor_seconds))},
              {"memory", estimate.memory > 0 ? Json(estimate.memory) : Json()},
              {"disk", estimate.disk}}}};
}

Strings job_row(const CoreJob& job, const Runners& runners) {
    const JobEstimate& estimate = job.estimate;
    return {job.name(),
            runners.label_for(job.cores.at(0)->machine()),
            estimate.source.empty()
                ? "not known"
                : fmt::format("{}, by the {}", format_duration(estimate.seconds), estimate.source),
            estimate.memory > 0 ? format_size(estimate.memory) : "not known",
            format_size(estimate.disk),
            job.shards > 0
                ? fmt::format("{} of {}", job.shards, format_duration(estimate.seconds / job.shards))
                : "none"};
}

// Why the job cannot succeed on its runner.
std::optional<std::string> misfit_of(const CoreJob& job, const Runners& runners) {
    if (job.estimate.memory > runners.memory) {
        return fmt::format("a stage takes {} of memory, and a runner has {}",
                           format_size(job.estimate.memory), format_size(runners.memory));
    }
    if (job.estimate.disk <= runners.disk) return std::nullopt;
    return fmt::format("it takes about {} of disk, and a runner has {}", format_size(job.estimate.disk),
                       format_size(runners.disk));
}

}  // namespace

void add_pipeline(const Pipeline& pipeline, bool is_asked_for, Report& report) {
    const Runners& runners = pipeline.runners;
    for (const char* matrix : {"jobs", "shards", "parts"}) report.json[matrix]["include"] = Json::array();
    Table table{{"job", "runner", "time, cold", "memory of a stage", "disk", "shards"}};
    bool is_shown = is_asked_for;
    for (const CoreJob& job : pipeline.jobs) {
        Json row = job_json(job, runners);
        report.json["jobs"]["include"].push_back(row);
        for (unsigned number = 1; number <= job.shards; ++number) {
            row["number"] = number;
            report.json["shards"]["include"].push_back(row);
        }
        table.push_back(job_row(job, runners));
        is_shown = is_shown || job.estimate.seconds >= least_seconds_of_long_job;
        if (const std::optional<std::string> misfit = is_asked_for ? misfit_of(job, runners) : std::nullopt) {
            const std::string warning =
                fmt::format("{}: {}; name larger runners in `ci`", job.name(), *misfit);
            warn(warning);
            report.json["warnings"].push_back(warning);
        }
    }
    for (const Strings& jobs : pipeline.parts) {
        Json& rows = report.json["parts"]["include"];
        rows.push_back({{"number", rows.size() + 1},
                        {"parts", pipeline.parts.size()},
                        {"jobs", jobs},
                        {"runner", runners.label_for("x86_64")},
                        {"timeout_minutes", runners.timeout_seconds / 60}});
    }
    if (!is_shown) return;
    report.text +=
        "\n" + format_table(table, "") +
        fmt::format("\nThe wheels are assembled and tried in {}.\n", counted(pipeline.parts.size(), "job"));
}

}  // namespace relctl
