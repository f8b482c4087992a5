#pragma once

#include "cache/work_folder.hpp"
#include "engine/engine.hpp"

namespace relctl {

// The one job budget of a run: a FIFO that holds a line for each free slot. Every step of every
// core takes a line before it starts and puts it back when it ends; see containers/step.sh.
class JobSlots {
public:
    explicit JobSlots(unsigned count);

    void share_with(Job& job, const Engine& engine) const;

    // Frees the slots that a graph's steps still held when they were killed.
    void recover_from(const fs::path& steps) const;

private:
    void add(std::size_t count) const;
    WorkFolder folder_{"jobs"};
    Descriptor fifo_;
};

}  // namespace relctl
