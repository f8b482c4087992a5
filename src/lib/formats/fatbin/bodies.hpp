#pragma once

#include "base/bytes.hpp"
#include "gpu/loading.hpp"

namespace relctl {

// A kernel works unless all of it is understood, and has no effect but to return, print or trap.

// What a cubin records of one kernel's calls into the driver's own functions.
struct SystemCalls {
    std::size_t count = 0;
    bool asserts = false;
    bool prints = false;
    bool has_others = false;  // Than those that print and assert.
};

constexpr std::size_t longest_hollow_code = 2048;

// For compute capability 7.0 and later, whose instructions have 16 bytes.
Body body_of_machine_code(Bytes code, const SystemCalls& calls);

// `kernel` is all that follows its `.entry`.
Body body_of_ptx(std::string_view kernel);

}  // namespace relctl
