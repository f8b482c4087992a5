#pragma once

#include "sources/facts.hpp"
#include "stages/trace_log.hpp"

namespace relctl {

// What a core with `sources` depends on, beyond its commands and its image.
struct SourceInputs {
    SourceFacts facts;
    bool is_complete = true;                    // Whether those are all of the sources that matter.
    bool names_the_date = false;                // Then SOURCE_DATE_EPOCH matters too.
    std::optional<std::string> why_not_cached;  // Such as "it lists the folder csrc".
};

// Works those out from what its compilers were seen to read.
struct InputFinder {
    SourceView& sources;
    std::string root_in_job;
    std::string scratch_in_job;
    std::string helpers_in_job;
    // An image's identity covers its own programs, headers and libraries. Nothing covers the host's.
    bool is_on_host = false;
    // Whether the job saw our files themselves, and not copies of them.
    bool shares_files = true;

    // `flags` has its flags and variables. Throws if a source changed while it was built.
    [[nodiscard]] SourceInputs find(const std::optional<std::vector<Access>>& accesses,
                                    const std::string& flags) const;

private:
    [[nodiscard]] std::optional<std::string> path_of(const std::string& given) const;
    void add(const std::string& path, const PathState& seen, SourceInputs& inputs) const;
};

}  // namespace relctl
