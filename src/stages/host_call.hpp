#pragma once

#include "stages/call_plan.hpp"

namespace relctl {

// A call of GCC or clang that compiles one source to an object.
struct HostCall {
    Strings flags;               // The program, and all that is not below.
    Strings preprocessor_flags;  // Folders and macros.
    Strings dependency_flags;    // Such as -MD and -MT.
    std::string source;
    std::string object;
    std::optional<std::string> dependency_file;

    // Nothing for any other call, and for one that leaves more than those two files.
    static std::optional<HostCall> parse(const Strings& words);

    // The object and the dependency file become the intermediates NAME.o and NAME.d.
    [[nodiscard]] CallStage stage(const std::string& name) const;

    [[nodiscard]] CallPlan plan() const;
};

// Such as -march=native, if the text has it.
std::optional<std::string> native_flag_in(std::string_view text);

// The same, where it decides which instructions the code has: not -mtune, and not one that a later flag
// replaces.
std::optional<std::string> native_target_in(std::string_view text);

}  // namespace relctl
