#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/files.hpp"

namespace relctl {

using Environment = std::map<std::string, std::string>;

// The variables of this process.
Environment own_environment();

std::string export_all(const Environment& variables);  // For sh.

struct Command {
    Strings arguments;
    fs::path folder;
    Environment environment;
    bool inherit_environment = true;
    Strings unset;  // Variables that are not inherited.
    fs::path input_file;
    fs::path output_file;
    // Keeps standard error out of Outcome::output, for output that is parsed.
    bool separate_errors = false;
    // Keeps all of standard output. Otherwise the start of a very long one is dropped.
    bool is_answer = false;
    int timeout_seconds = 0;
    std::string activity;  // Shown now and then while it runs, such as "fetching torch".
    std::function<void(const std::string&)> on_line;
};

struct Outcome {
    int status = 0;  // 128 + the signal for a process that was killed.
    bool timed_out = false;
    std::string output;
    std::string errors;

    [[nodiscard]] bool ok() const { return status == 0 && !timed_out; }
    [[nodiscard]] std::string all_output() const { return output + errors; }
};

// Runs a command in a process group of its own, and ends that group before it returns. It throws
// if the program cannot start or relctl is interrupted; a failure of the command is an Outcome.
Outcome run(const Command& command);

// For clean-up, which must also happen after an interrupt. Never throws.
void run_to_clean_up(const Command& command) noexcept;

std::optional<fs::path> find_program(const std::string& name);

// Runs a program on relctl's own streams and terminal, and returns its status.
int run_in_foreground(const Strings& arguments);

}  // namespace relctl
