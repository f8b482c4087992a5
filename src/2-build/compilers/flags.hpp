#pragma once

#include "compilers/call_plan.hpp"

namespace relctl {

// What a word of a call means to relctl.
enum class FlagRole : std::uint8_t {
    plain,  // It affects only the object and the messages, so it is safe once it is in the key.
    operand,
    compile,
    output,
    language,
    macro,
    search_folder,
    names_folder,  // The object then holds the working folder.
    all_depends,   // -MD
    user_depends,  // -MMD
    phony_targets,
    depfile,
    target,
    options_file,
    for_tool,  // Its value is flags for another of nvcc's tools.
    forwards,  // nvcc then hands what it does not know to the host compiler.
    seed,
    line_info,
    debug_prefix_map,
    relocatable,
    // With one of these, the call runs whole.
    native,
    other_job,
    unknown
};

struct FlagRow {
    // A switch is matched as a glob. Any other flag has its value in the next word or after `=`, and an
    // attached one may have it in the rest of its word.
    enum class Form : std::uint8_t { is_switch, separate, attached };

    FlagRow(FlagRole its_role, Form its_form, std::string_view its_names)
        : role(its_role), form(its_form), names(split(its_names)) {}

    FlagRole role;
    Form form;
    Strings names;
};

using FlagTable = std::vector<FlagRow>;  // The first row that matches counts.

struct CallFlag {
    FlagRole role = FlagRole::unknown;
    std::string name;
    std::string value;
    Strings words;  // As they were given.
};

std::vector<CallFlag> parse_flags(std::span<const std::string> words, const FlagTable& table);

const CallFlag* last_flag(const std::vector<CallFlag>& flags, FlagRole role);

// The first flag that makes a call run whole.
std::optional<Reason> unsafe_flag(const std::vector<CallFlag>& flags);

// Such as -march=native, if the text has it.
std::optional<std::string> native_flag_in(std::string_view text);

// The same, where it decides which instructions the code has: not -mtune, and not one that a later flag
// replaces.
std::optional<std::string> native_target_in(std::string_view text);

}  // namespace relctl
