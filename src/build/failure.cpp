#include "build/failure.hpp"

#include <algorithm>
#include <fmt/format.h>

#include "base/machine.hpp"
#include "base/quantity.hpp"

namespace relctl {

void fail_keeping(WorkFolder& work, Problem problem, const std::string& log, const std::string& command) {
    write_file(work.path() / "build.log", log);
    write_file(work.path() / "repeat.sh", "#!/bin/sh\n" + command + "\n", true);
    work.keep();
    problem.notes.push_back("log: " + (work.path() / "build.log").string());
    problem.notes.push_back("repeat: sh " + shell_quote((work.path() / "repeat.sh").string()));
    throw Error(std::move(problem));
}

void explain_ending(Problem& problem, const Outcome& outcome, int timeout_seconds, unsigned jobs) {
    const auto says = [&](const Strings& signs) {
        return std::ranges::any_of(signs,
                                   [&](const std::string& sign) { return contains(outcome.output, sign); });
    };
    if (outcome.timed_out) {
        problem.message += fmt::format(": it did not end within its timeout of {} s", timeout_seconds);
        problem.hint = "find what it waits for, or raise `timeout`";
    } else if (says({"No space left on device", "Disk quota exceeded"})) {
        problem.exit = Exit::machine;
        problem.hint = "the disk is full: free some space, or move the cache with RELCTL_CACHE_DIR";
    } else if (!outcome.ok() &&
               (outcome.status == 137 || says({"Killed signal terminated", "died due to signal 9",
                                               "out of memory", "memory exhausted"}))) {
        problem.message += ": a compiler was killed, most likely for lack of memory";
        problem.hint = fmt::format(
            "{} shared {}, and heavy templates take 3 to 5 GB each: pass fewer --jobs, or split the file",
            counted(jobs, "job"), format_size(usable_memory()));
    }
}

}  // namespace relctl
