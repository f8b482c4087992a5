#include "stages/job_executor.hpp"

#include <csignal>
#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "compilers/call_plan.hpp"
#include "stages/tool_output.hpp"

namespace relctl {
namespace {

constexpr int write_failed = 121;  // As in containers/trace.c.

std::string text_if_any(const std::string& file) { return fs::exists(file) ? read_text(file) : ""; }

}  // namespace

JobExecutor::JobExecutor(Pool& pool, Place place) : pool_(pool), place_(std::move(place)) {
    fs::create_directories(intermediates());
}

Demand JobExecutor::demand_of(const StageName& name, double chain_seconds) const {
    return {.title = name.text(),
            .chain_seconds = chain_seconds,
            .memory = place_.memory.value_or(pool_.forecast.cost_of(name).memory)};
}

// The script finds `traced`, to put before a command, and may leave its output in $log.out and $log.err.
ToolResult JobExecutor::run_script(const std::string& script, const std::optional<StageName>& name,
                                   double chain_seconds) {
    const std::string number = std::to_string(++scripts_);
    const std::string log = (place_.folder / number).string();
    write_file(
        log,
        fmt::format("log={0}/{1}; files={0}/files; traced=\"{2} $log.trace\"\nexec 2>&8 8>&- 9<$files\n{3}",
                    place_.folder_in_job, number, place_.tracer, place_.preamble + script));
    Demand demand = name ? demand_of(*name, chain_seconds) : Demand();
    ToolResult end;
    while (true) {
        std::optional<Scheduler::Turn> turn;
        if (name) turn.emplace(pool_.scheduler, demand);
        throw_if_interrupted();
        const Stopwatch watch;
        const ScriptResult ended = place_.shell(place_.folder_in_job + "/" + number);
        end = {.status = ended.status,
               .cost = {.seconds = watch.seconds(),
                        .memory = ended.peak_bytes,
                        .processor_seconds = ended.processor_seconds},
               .out = text_if_any(log + ".out"),
               .err = text_if_any(log + ".err")};
        end.lacked_memory = end.status == 128 + SIGKILL || (end.status != 0 && reports_no_memory(end.err));
        if (!name || !end.lacked_memory || std::exchange(demand.is_alone, true)) break;
        say(fmt::format("{}: {} was killed, most likely for lack of memory; it will run again, alone",
                        place_.core, demand.title));
    }
    end.accesses = parse_trace(text_if_any(log + ".trace"));
    if (!end.accesses) return end;
    // Tools that resolve links name the intermediate files by their real folder.
    for (Access& access : *end.accesses)
        access.path = replace_all(access.path, intermediates_in_job() + "/", call_folder);
    std::erase_if(*end.accesses,
                  [&](const Access& access) { return access.path.starts_with(place_.folder_in_job); });
    return end;
}

ToolResult JobExecutor::run(const ToolRequest& request) {
    Strings settings;
    for (const auto& [name, value] : request.variables) {
        if (is_word(name, "_")) settings.push_back(name + "=" + shell_quote(value));
    }
    ToolResult end = run_script(
        fmt::format("{{ {0}; }} 2>/dev/null\nexec >$log.out 2>$log.err </dev/null\nexec $traced -i {0} {1}\n",
                    join(settings, " "), request.line),
        request.name, request.chain_seconds);
    // NVIDIA's tools exit with 0 after a write has failed.
    if (end.status == write_failed) fail_on_file("write the output of", request.name.text(), ENOSPC);
    return end;
}

}  // namespace relctl
