#include "stages/pool.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"
#include "stages/disk_store.hpp"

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
      scheduler(jobs, usable_memory() / 10 * 9),
      store(std::make_unique<DiskStore>(may_read_cache)),
      progress_([this](const std::stop_token& stop) { show_progress(stop); }) {}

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
        const auto running = scheduler.running();
        if (running.empty()) continue;
        double left = forecast.seconds_left();
        for (const auto& [title, seconds] : running) left -= seconds;
        const Strings steps = map_each(
            running, [](const auto& step) { return fmt::format("{} ({:.0f} s)", step.first, step.second); });
        show_status(fmt::format("[{}{}] {}; {} waiting", clock_text(watch_.seconds()),
                                left > 0 ? ", about " + clock_text(left / scheduler.jobs()) + " to go" : "",
                                join_some(steps, 4), scheduler.waiting()));
    }
}

}  // namespace relctl
