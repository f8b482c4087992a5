#include "stages/scheduler.hpp"

#include <algorithm>

namespace relctl {

Scheduler::Turn::Turn(Scheduler& scheduler, Demand demand) : scheduler_(scheduler) {
    std::unique_lock lock(scheduler_.mutex_);
    const auto shorter = std::ranges::find_if(scheduler_.entries_, [&](const Entry& entry) {
        return entry.demand.chain_seconds < demand.chain_seconds;
    });
    entry_ = scheduler_.entries_.insert(shorter, {.demand = std::move(demand)});
    scheduler_.admit();
    scheduler_.admitted_.wait(lock, [&] { return entry_->is_running; });
}

Scheduler::Turn::~Turn() {
    const std::scoped_lock lock(scheduler_.mutex_);
    scheduler_.entries_.erase(entry_);
    scheduler_.admit();
}

void Scheduler::admit() {
    unsigned running = 0;
    std::uint64_t held = 0;
    for (const Entry& entry : entries_) {
        if (!entry.is_running) continue;
        if (entry.demand.is_alone) return;
        ++running;
        held += entry.demand.memory;
    }
    for (Entry& entry : entries_) {
        if (entry.is_running) continue;
        // Smaller stages do not pass one that must wait, or it might never start.
        const bool fits = running < jobs_ && held + entry.demand.memory <= memory_ && !entry.demand.is_alone;
        if (running > 0 && !fits) return;
        entry.is_running = true;
        entry.watch = {};
        admitted_.notify_all();
        if (entry.demand.is_alone) return;
        ++running;
        held += entry.demand.memory;
    }
}

std::vector<std::pair<std::string, double>> Scheduler::running() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::pair<std::string, double>> stages;
    for (const Entry& entry : entries_) {
        if (entry.is_running) stages.emplace_back(entry.demand.title, entry.watch.seconds());
    }
    return stages;
}

std::size_t Scheduler::waiting() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<std::size_t>(std::ranges::count(entries_, false, &Entry::is_running));
}

}  // namespace relctl
