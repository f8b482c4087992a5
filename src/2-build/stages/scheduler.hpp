#pragma once

#include <boost/core/noncopyable.hpp>
#include <condition_variable>
#include <list>
#include <mutex>

#include "base/progress.hpp"
#include "base/text.hpp"

namespace relctl {

// What a stage needs in order to start.
struct Demand {
    std::string title;
    double chain_seconds = 0;  // Its own, and those of the longest chain of stages that wait for it.
    std::uint64_t memory = 0;
    bool is_alone = false;
};

// The one queue of a run. Stages start with the longest chain first, as processors and memory allow. One
// that needs more memory than there is starts when nothing else runs.
class Scheduler {
    struct Entry {
        Demand demand;
        bool is_running = false;
        Stopwatch watch;
    };

public:
    Scheduler(unsigned jobs, std::uint64_t memory) : jobs_(jobs), memory_(memory) {}

    // Waits until the stage may start, and holds its share until destroyed.
    class Turn : boost::noncopyable {
    public:
        Turn(Scheduler& scheduler, Demand demand);
        ~Turn();

    private:
        Scheduler& scheduler_;
        std::list<Entry>::iterator entry_;
    };

    [[nodiscard]] unsigned jobs() const { return jobs_; }

    // The title of each running stage, and its seconds so far.
    [[nodiscard]] std::vector<std::pair<std::string, double>> running() const;
    [[nodiscard]] std::size_t waiting() const;

private:
    void admit();

    unsigned jobs_;
    std::uint64_t memory_;
    mutable std::mutex mutex_;
    std::condition_variable admitted_;
    std::list<Entry> entries_;  // The longest chain first.
};

}  // namespace relctl
