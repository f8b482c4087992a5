#include "stages/pool.hpp"

#include <csignal>
#include <fmt/format.h>

#include "base/host.hpp"
#include "base/interrupt.hpp"
#include "base/lists.hpp"
#include "stages/tool_output.hpp"

namespace relctl {
namespace {

std::string clock_text(double seconds) {
    const auto whole = static_cast<long>(seconds);
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace

// The builds' own programs, such as Python and ninja, need some memory too.
Pool::Pool(const fs::path& project, unsigned jobs, bool may_read_cache)
    : forecast(project),
      cache(may_read_cache),
      scheduler_(jobs, usable_memory() / 10 * 9),
      progress_([this](const std::stop_token& stop) { show_progress(stop); }) {}

ErrandEnd Pool::run(Caller& caller, const Errand& errand) {
    Demand demand{.title = errand.name.text(),
                  .chain_seconds = errand.chain_seconds,
                  .memory = errand.memory.value_or(forecast.cost_of(errand.name).memory)};
    while (true) {
        const Scheduler::Turn turn(scheduler_, demand);
        throw_if_interrupted();
        const Stopwatch watch;
        const ScriptEnd end = caller.run(errand.script_in_job);
        const bool was_killed =
            end.status == 128 + SIGKILL ||
            (end.status != 0 && fs::exists(errand.errors) && tells_of_memory(read_text(errand.errors)));
        if (!was_killed || std::exchange(demand.is_alone, true))
            return {
                .status = end.status, .was_killed = was_killed, .cost = {watch.seconds(), end.peak_bytes}};
        say(fmt::format("{}: {} was killed, most likely for lack of memory; it will run again, alone",
                        errand.core, demand.title));
    }
}

void Pool::note_ran(Spent spent) {
    forecast.record(spent.name, spent.cost);
    const std::scoped_lock lock(mutex_);
    account_.ran.push_back(std::move(spent));
}

void Pool::note_reused() {
    const std::scoped_lock lock(mutex_);
    ++account_.reused;
}

TimeAccount Pool::account() const {
    const std::scoped_lock lock(mutex_);
    return account_;
}

void Pool::show_progress(const std::stop_token& stop) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, std::chrono::seconds(seconds_between_statuses()),
                             [&] { return stop.stop_requested(); })) {
        const auto running = scheduler_.running();
        if (running.empty()) continue;
        double left = forecast.seconds_left();
        for (const auto& [title, seconds] : running) left -= seconds;
        const Strings steps = map_each(
            running, [](const auto& step) { return fmt::format("{} ({:.0f} s)", step.first, step.second); });
        show_status(fmt::format("[{}{}] {}; {} waiting", clock_text(watch_.seconds()),
                                left > 0 ? ", about " + clock_text(left / scheduler_.jobs()) + " to go" : "",
                                join_some(steps, 4), scheduler_.waiting()));
    }
}

}  // namespace relctl
