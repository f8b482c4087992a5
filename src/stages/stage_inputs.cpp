#include "stages/stage_inputs.hpp"

#include <set>

#include "base/paths.hpp"

namespace relctl {
namespace {

std::string fact_of(const JobFiles::Seen& seen) {
    if (!seen.content.hash.empty()) return seen.content.hash;
    return seen.state.kind == PathState::Kind::absent ? "-" : "d";
}

bool lies_in(const std::string& path, const std::string& folder) {
    return (path + "/").starts_with(folder + "/");
}

// Nothing for a path that does not matter.
std::optional<std::string> path_that_matters(const std::string& path, const TracedRun& run) {
    for (const std::string& folder : {std::string(call_folder), run.own_folder + "/files/"}) {
        if (!path.starts_with(folder)) continue;
        const std::string name = path.substr(folder.size());
        return std::ranges::contains(run.keyed, name) ? std::nullopt
                                                      : std::optional(std::string(call_folder) + name);
    }
    for (const std::string& folder : Strings{run.own_folder, "/proc", "/sys", "/dev"}) {
        if (lies_in(path, folder)) return std::nullopt;
    }
    return path;
}

}  // namespace

bool StageInputs::still_hold(const JobFiles& files, const std::string& time_now) const {
    return (time.empty() || time == time_now) && (folder.empty() || folder == files.folder) &&
           std::ranges::all_of(
               paths, [&](const auto& fact) { return fact_of(files.look_at(fact.first)) == fact.second; });
}

std::optional<StageInputs> inputs_of(const TracedRun& run, const JobFiles& files) {
    std::set<std::string> written;
    for (const Access& access : run.accesses) {
        const std::optional<std::string> path = path_that_matters(access.path, run);
        if (access.kind != Access::Kind::wrote || !path) continue;
        if (!path->starts_with(call_folder) && files.look_at(*path).state.kind != PathState::Kind::absent)
            return std::nullopt;
        written.insert(*path);
    }
    StageInputs inputs;
    for (const Access& access : run.accesses) {
        std::optional<std::string> path = path_that_matters(access.path, run);
        if (!path || written.contains(*path)) continue;
        // Only the preprocessor's key has the working folder and the search path. Its output stands for them.
        if (!run.is_preprocessor && access.state.kind == PathState::Kind::folder) continue;
        if (access.kind == Access::Kind::listed) *path += "/";
        const JobFiles::Seen seen = files.look_at(*path);
        if (access.kind == Access::Kind::looked && seen.state != access.state) return std::nullopt;
        if (run.is_preprocessor &&
            (seen.content.names_timestamp || (seen.content.names_date && run.time.empty())))
            return std::nullopt;
        if (run.is_preprocessor && seen.content.names_date) inputs.time = run.time;
        inputs.paths[*path] = fact_of(seen);
        // The trace does not say whether such a path was given as a relative one, so it must hold both ways.
        if (!run.is_preprocessor && path->starts_with(files.folder + "/"))
            inputs.paths[path->substr(files.folder.size() + 1)] = fact_of(seen);
    }
    return inputs;
}

}  // namespace relctl
