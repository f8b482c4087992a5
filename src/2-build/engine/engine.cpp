#include "engine/engine.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/host.hpp"

namespace relctl {
namespace {

constexpr std::string_view exit_mark = "\nrelctl-exit ";

// Every job runs under this. The last line tells a command that failed from an engine that did, and
// the trap ends all that the command started.
constexpr const char* supervisor = R"(umask 022
trap 'trap "" TERM; kill -TERM 0; sleep 0.3; kill -KILL 0; exit 143' TERM
"$@" 2>&1 &
wait $!
printf '\nrelctl-exit %s\n' $?)";

}  // namespace

Outcome Engine::run(Job job) {
    job.arguments.insert(job.arguments.begin(), {"/bin/sh", "-c", supervisor, "relctl"});
    job.environment.insert(job.image.variables.begin(), job.image.variables.end());
    if (job.on_line) {
        job.on_line = [report = job.on_line](const std::string& line) {
            if (!line.starts_with(exit_mark.substr(1))) report(line);
        };
    }
    Outcome outcome = launch(job);

    const std::size_t mark = outcome.output.rfind(exit_mark);
    // The status is read first, since hiding a secret could change its line.
    if (mark != std::string::npos) {
        const Strings rest = split(outcome.output.substr(mark + exit_mark.size()));
        outcome.status = static_cast<int>(parse_unsigned(rest.empty() ? "" : rest[0]).value_or(1));
        outcome.output.resize(mark);
    }
    outcome.output = job.secrets.hide(std::move(outcome.output));
    if (mark == std::string::npos && !outcome.timed_out) {
        throw Error(Exit::host,
                    fmt::format("{} stopped before the job had ended (status {})", name(), outcome.status),
                    outcome.status == 137
                        ? "it was killed, perhaps for memory: try fewer --jobs, and run again"
                        : "check that the engine is running, with `relctl doctor`, and run again",
                    last_lines(outcome.output + job.secrets.hide(outcome.errors), 10));
    }
    return outcome;
}

Environment environment_with_passed(const Job& job) {
    Environment environment = job.environment;
    for (const std::string& name : job.passed) {
        if (const std::optional<std::string> value = environment_variable(name)) environment[name] = *value;
    }
    return environment;
}

std::string shell_with_environment(const Job& job, const Strings& arguments) {
    Strings words{"env", "-i"};
    for (const auto& [name, value] : job.environment) words.push_back(name + "=" + shell_quote(value));
    for (const std::string& name : job.passed) words.push_back(fmt::format(R"(${{{0}+"{0}=${0}"}})", name));
    return join(words, " ") + " " + shell_join(arguments);
}

}  // namespace relctl
