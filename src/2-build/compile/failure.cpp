#include "compile/failure.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/quantity.hpp"
#include "secrets/scan.hpp"
#include "stages/tool_output.hpp"

namespace relctl {

void fail_keeping(WorkFolder& work, Problem problem, const std::string& log, const Job& repeat,
                  const Engine& engine) {
    scrub(work.path(), repeat.secrets);
    write_file(work.path() / "build.log", log);
    write_file(work.path() / "repeat.sh", "#!/bin/sh\n" + engine.command_line(repeat) + "\n", true);
    work.keep();
    problem.notes.push_back("log: " + (work.path() / "build.log").string());
    problem.notes.push_back("repeat: sh " + shell_quote((work.path() / "repeat.sh").string()));
    throw Error(std::move(problem));
}

void explain_ending(Problem& problem, const Outcome& outcome, const Job& job, std::string_view timeout_key,
                    unsigned jobs) {
    if (outcome.ok()) return;
    if (outcome.timed_out) {
        problem.message += fmt::format(": it did not end within its timeout of {} s", job.timeout_seconds);
        problem.hint = fmt::format("find what it waits for, or raise `{}`", timeout_key);
    } else if (tool_reports(outcome.output,
                            {"*[]:] No space left on device*", "*: 'No space left on device'*",
                             "*[]:] Disk quota exceeded*", "*: 'Disk quota exceeded'*"})) {
        problem.exit = Exit::host;
        problem.hint = "the disk is full: free some space, or move the cache with RELCTL_CACHE_DIR";
    } else if (outcome.status == 137 || reports_no_memory(outcome.output)) {
        problem.message += ": a compiler was killed, most likely for lack of memory";
        problem.hint = fmt::format(
            "{} had {}, and heavy templates take 3 to 5 GB each: {}, or split the file", counted(jobs, "job"),
            format_size(usable_memory()), jobs > 1 ? "pass fewer --jobs" : "use a larger machine");
    }
}

std::string cause_of_failure(const BuildSpec& core, const Problem& problem, const std::string& first_error) {
    std::string error = first_error;
    // Paths name the cell's Python, as in lib.linux-x86_64-cpython-312.
    if (const std::optional<std::string>& python = core.environment.python) {
        error = replace_all(error, "python" + *python, "");
        error = replace_all(error, "cpython-" + replace_all(*python, ".", ""), "");
    }
    return join({split_once(problem.message, ": ").second, problem.hint, error}, "\n");
}

}  // namespace relctl
