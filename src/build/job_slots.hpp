#pragma once

#include "base/cache_folder.hpp"
#include "engine/engine.hpp"

namespace relctl {

// The one job budget of a run: a FIFO that holds a line for each free slot. Every step of every
// core takes a line before it starts and puts it back when it ends; see containers/step.sh.
class JobSlots {
public:
    explicit JobSlots(unsigned count);

    void share_with(Job& job, const Engine& engine) const;

    // A graph that was killed may have taken slots with it. This frees that many again.
    void refill() const;

private:
    unsigned count_;
    WorkFolder folder_{"jobs"};
    Descriptor fifo_;
};

}  // namespace relctl
