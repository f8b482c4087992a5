#pragma once

#include <expected>

#include "base/process.hpp"
#include "compilers/reason.hpp"

namespace relctl {

// Where a stage finds its call's intermediate files. Each call has a folder of its own, open as descriptor
// 9, so that its commands and its output are the same whichever folder that is.
constexpr std::string_view call_folder = "/proc/self/fd/9/";

// One run of a tool. It writes only into `call_folder`, and gives each path there in double quotes.
struct ToolCommand {
    std::string line;        // For sh.
    std::string key = line;  // What stands for the line in the cache.
    std::size_t order = 0;   // Messages are printed in this order.
    bool reads_sources = false;
    bool names_folder = false;  // Its output may hold the working folder in a form that no search finds.
    Strings search_folders;
    std::vector<std::size_t>
        unnamed_folders;  // Those that `key` leaves out. Only what is found in them counts.
};

// Of a run of cicc that makes PTX with no debug information.
struct PtxStage {
    std::string ptx;
    std::string device_code;
    std::string stub;
    bool has_line_info = false;
    bool stub_is_in_debug_information = false;
    // Such as "13.0". Empty if a flag is not among those with which the key of device code was tested.
    std::string toolkit;
};

// A part of a compiler call that is cached and scheduled on its own.
struct CallStage {
    std::string file;  // The source that it is for.
    std::string name;  // "front end", "compute_80", "sm_86", "fat binary" or "host code"
    // Makes `preprocessed`, which is too large to store, so only its hash is kept.
    std::optional<ToolCommand> preprocessor;
    std::string preprocessed;
    ToolCommand command;
    Strings inputs;                  // The intermediate files that the command reads.
    std::vector<std::size_t> after;  // Earlier stages.
    std::optional<PtxStage> ptx;
};

// nvcc writes this file itself, from the line markers of all that it preprocessed.
struct NvccDepfile {
    std::string target;
    bool has_system_headers = false;
    bool has_phony_targets = false;
};

struct CallPlan {
    std::vector<CallStage> stages;
    Environment variables;               // What nvcc sets for its tools.
    std::string warnings;                // What nvcc itself says before it runs them.
    std::optional<NvccDepfile> depfile;  // It becomes the intermediate file `depfile`.
    std::string depfile_start;  // It is written over the start of GCC's depfile, which is the first output.
    std::vector<std::pair<std::string, std::string>> outputs;  // Intermediate files, and where each goes.
    std::string link;                                          // A script that runs last. It is never cached.
    Strings targets;  // Of the fat binary, such as sm_90 and compute_90.
};

template <typename Value>
using OrReason = std::expected<Value, Reason>;

inline std::unexpected<Reason> because(Reason::Kind kind, std::string subject = {}) {
    return std::unexpected(Reason{.kind = kind, .subject = std::move(subject)});
}

// The files of `call_folder` that a command names, in order and each once.
Strings intermediates_in(std::string_view line);

// As a command names it.
std::string intermediate(const std::string& name);

}  // namespace relctl
