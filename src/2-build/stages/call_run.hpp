#pragma once

#include "stages/job_executor.hpp"
#include "stages/stage_services.hpp"

namespace relctl {

// A call that was split, and where its intermediate files are.
struct KeptCall {
    CallPlan plan;
    std::string file;
    fs::path intermediates;
    std::string intermediates_in_job;
};

// What a core's calls have in common.
struct CallSettings {
    std::string core;
    std::string family;  // The same for cores that are likely to make the same calls.
    std::string cc;
    fs::path scratch;
    std::string scratch_in_job;
    std::string own_commands;
    Strings source_folders;  // In the job. Files are named from the first that holds them.
    Secrets secrets;
    KernelSettings kernels;
    bool is_one_of_cells = false;  // Then a stage that other cells ran too is explained.
    std::optional<std::uint64_t> memory;
    std::optional<std::string> launcher;  // Compiles in place of relctl's stages.
    bool adds_line_tables = false;
    bool keeps_files = false;     // Then each call's folder stays, with its PTX and cubins.
    bool lists_accesses = false;  // Then a call that runs whole is traced too.
    std::function<void(const std::string& file, const CallPlan& plan)> on_plan;
};

struct CallResult {
    int status = 0;
    double seconds = 0;  // Of the tools that ran for it.
    std::optional<std::vector<Access>> accesses;
    std::optional<KeptCall> kept;
    Strings flags;  // The call's own words, and each other text that gave it flags.
};

// Does what the call would do, in the caller's job: stage by stage if that is safe, and else whole. `name` is
// what it is reported as when it runs whole. Its messages go to the file `log_in_job`, or else to the
// caller's streams.
CallResult run_call(const Call& call, const StageName& name, const std::string& log_in_job, Caller& caller,
                    Pool& pool, const CallSettings& settings);

// Makes the proof that the core's shared kernels still need, if any. Its build must have ended.
void run_kernel_proof(Caller& caller, Pool& pool, const CallSettings& settings);

// Relative to the sources, if it lies there.
std::string shown_path(const std::string& path, const Call& call, const CallSettings& settings);

}  // namespace relctl
