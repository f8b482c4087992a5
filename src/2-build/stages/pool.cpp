#include "stages/pool.hpp"

#include <fmt/format.h>

#include "base/host.hpp"
#include "base/lists.hpp"

namespace relctl {
namespace {

constexpr double least_seconds_to_show = 10;

std::string clock_text(double seconds) {
    const auto whole = static_cast<long>(seconds);
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace

// The builds' own programs, such as Python and ninja, need some memory too.
Pool::Pool(const fs::path& project, unsigned jobs, Store& results, bool uses_cache, Workers* other_machines,
           Shard* own_shard)
    : forecast(project),
      history(project, uses_cache),
      scheduler(jobs, usable_memory() / 10 * 9),
      store(results),
      workers(other_machines),
      shard(own_shard),
      ledger(project),
      progress_([this](const std::stop_token& stop) { show_progress(stop); }) {}

std::vector<const Scheduler*> Pool::queues() const {
    return joined({&scheduler}, workers != nullptr ? workers->queues() : std::vector<const Scheduler*>());
}

unsigned Pool::width() const {
    return std::ranges::fold_left(map_each(queues(), std::mem_fn(&Scheduler::jobs)), 0U, std::plus());
}

void Pool::note_ran(StageTiming timing) {
    forecast.record(timing.name, timing.cost);
    const std::scoped_lock lock(mutex_);
    account_.ran.push_back(std::move(timing));
}

void Pool::note_reused(double saved_seconds, bool by_device_code) {
    const std::scoped_lock lock(mutex_);
    ++account_.reused;
    account_.shared_by_device_code += by_device_code ? 1 : 0;
    account_.saved_seconds += saved_seconds;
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
        std::vector<std::pair<std::string, double>> running;
        std::size_t waiting = 0;
        for (const Scheduler* queue : queues()) {
            append(running, queue->running());
            waiting += queue->waiting();
        }
        if (running.empty()) continue;
        const double left = forecast.seconds_left(running, width()).value_or(0);
        const std::string estimate =
            fmt::format(", about {} of compiling left{}", clock_text(left),
                        forecast.knows_all_files() ? "" : " for the files seen so far");
        const Strings stages = map_each(running, [](const auto& stage) {
            return fmt::format(
                "{} ({:.0f} s)",
                stage.first.ends_with(" whole") ? stage.first.substr(0, stage.first.rfind(' ')) : stage.first,
                stage.second);
        });
        show_status(fmt::format("[{}{}] {}; {} waiting", clock_text(watch_.seconds()),
                                left >= least_seconds_to_show ? estimate : "", join_some(stages, 4),
                                waiting));
    }
}

}  // namespace relctl
