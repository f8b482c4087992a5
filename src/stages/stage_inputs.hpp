#pragma once

#include "stages/job_files.hpp"
#include "stages/trace_log.hpp"

namespace relctl {

// What a stage read, beyond the files that its key has: the compiler's own programs among them.
struct StageInputs {
    // A file's hash, "-" for nothing and "d" for a folder. A path that ends in `/` has the hash of its names.
    std::map<std::string, std::string> paths;
    std::string time;    // SOURCE_DATE_EPOCH, if a source may compile the date in.
    std::string folder;  // The working folder, if the output names it.

    [[nodiscard]] bool still_hold(const JobFiles& files, const std::string& time_now) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageInputs, paths, time, folder)

struct TracedRun {
    std::vector<Access> accesses;
    std::string own_folder;  // The call's, in the job. It holds the scripts, and `call_folder` as `files`.
    Strings keyed;           // Intermediates that the key has.
    bool is_preprocessor = false;
    std::string time;
};

// Nothing if its result cannot be used again: a file changed meanwhile, or it left one elsewhere.
std::optional<StageInputs> inputs_of(const TracedRun& run, const JobFiles& files);

}  // namespace relctl
