#pragma once

#include "sources/facts.hpp"
#include "stages/trace_log.hpp"

namespace relctl {

// What a step depends on, beyond its command and its image.
struct StepInputs {
    SourceFacts facts;
    bool is_complete = true;                    // Whether those are all of the sources that matter.
    bool names_the_date = false;                // Then SOURCE_DATE_EPOCH matters too.
    std::optional<std::string> why_not_cached;  // Such as "it lists the folder csrc".
};

// Works out a step's inputs from its traces.
struct InputFinder {
    SourceView& sources;
    std::string root_in_job;
    std::string scratch_in_job;
    // An image's identity covers its own programs, headers and libraries. Nothing covers the host's.
    bool is_on_host = false;
    // Whether the job saw our files themselves, and not copies of them.
    bool shares_files = true;

    // `words` are the step's flags and variables. Throws if a source changed while the step ran.
    [[nodiscard]] StepInputs find(const std::vector<fs::path>& traces, const Strings& words) const;

private:
    [[nodiscard]] std::optional<std::string> path_of(const std::string& seen) const;
    void add(const std::string& path, const PathState& seen, StepInputs& inputs) const;
};

}  // namespace relctl
