#pragma once

#include "plan/plan.hpp"

namespace relctl {

// The machines that a pipeline runs on.
struct Runners {
    std::map<std::string, std::string> labels;  // By the processor that they build for.
    unsigned processors = 1;
    std::uint64_t memory = 0;
    std::uint64_t disk = 0;
    int timeout_seconds = 0;

    // The hosted ones of "github" or "gitlab", as far as the recipe names no others. If `cross_compiles`,
    // those for x86_64 build for every processor.
    static Runners of(const std::string& service, const CiSettings& recipe, bool cross_compiles);

    [[nodiscard]] const std::string& label_for(const std::string& machine) const;
    [[nodiscard]] int seconds_for_build()
        const;  // What a job has left, after its set-up and before its uploads.
};

// What a job takes with an empty cache, if it is not sharded.
struct JobEstimate {
    std::string source;  // "recipe" or "history". Empty if neither tells the time.
    double processor_seconds = 0;
    double seconds = 0;
    std::uint64_t memory = 0;  // Of one stage. 0 if that is not known.
    std::uint64_t disk = 0;
};

// Cores that share kernels, as far as a runner's disk holds their torches.
struct CoreJob {
    std::vector<const BuildSpec*> cores;
    JobEstimate estimate;
    unsigned shards = 0;  // They run before it.

    [[nodiscard]] const std::string& id() const { return cores.at(0)->id; }
    [[nodiscard]] std::string name() const;
};

struct Pipeline {
    Runners runners;
    std::vector<CoreJob> jobs;
    std::vector<Strings> parts;  // For each `assemble --part`, the ids of the jobs whose cores it needs.
};

Pipeline pipeline_of(const Plan& plan, Runners runners);

}  // namespace relctl
