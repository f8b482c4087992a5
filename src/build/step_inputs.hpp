#pragma once

#include "build/result_cache.hpp"

namespace relctl {

// The files that a compiler's -MD output, or the linker's, names.
Strings parse_depfile(std::string_view text);
Strings parse_linker_depfile(std::string_view text);

// Works out what a step that has run depends on.
struct InputTracer {
    SourceView& sources;
    fs::path root;
    std::string root_in_job;
    std::string scratch_in_job;
    // An image's identity covers its own headers and libraries. Nothing covers the host's.
    bool hash_system_files = false;

    // `read` are the files that the tool reported. `words` are its flags and variables, which may
    // name more files, and the folders that it searched. `wanted` are names that it looked for.
    [[nodiscard]] StepInputs trace(const Strings& read, const Strings& words, Strings wanted = {}) const;

private:
    void add_named_files(StepInputs& inputs) const;
};

}  // namespace relctl
