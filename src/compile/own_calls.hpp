#pragma once

#include "compile/sandbox.hpp"
#include "stages/call_server.hpp"

namespace relctl {

// Whether relctl can take the compiler calls of this own build. It cannot on another computer.
bool takes_calls(const BuildSpec& core, const Sandbox& sandbox);

// The folder where those calls keep their files.
Mount calls_mount(const Sandbox& sandbox);

struct OwnBuildEnding {
    Outcome outcome;
    std::vector<KeptCall> kept;
    std::string native_flag;  // Such as -march=native, if it compiled with that.
};

// Runs an own build's job, with each of its compiler calls going through the pool.
OwnBuildEnding run_taking_calls(Job job, const BuildSpec& core, const Sandbox& sandbox, Pool& pool,
                                bool keeps_files);

}  // namespace relctl
