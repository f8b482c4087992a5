#pragma once

#include <memory>

#include "compilers/call_plan.hpp"

namespace relctl {

struct Call {
    std::string program;  // The file, with links followed.
    std::string folder;
    Strings words;  // The first is the path that it was run by.
    Environment environment;
};

// What a compiler may find out in the place where the call is made. Each gives nothing if it fails.
struct CallSite {
    std::function<std::optional<std::string>(const std::string& path)> read;
    std::function<std::optional<std::string>(const Strings& words)> dry_run;  // Of nvcc.
};

// Turns a call into stages. It runs and stores nothing.
class Compiler {
public:
    virtual ~Compiler() = default;

    // The flags that relctl adds to the call, whether or not it is split.
    [[nodiscard]] virtual Strings added_flags(const Call& /*call*/, const CallSite& /*site*/) const {
        return {};
    }

    // The call's words without the flags that put line numbers into GPU code.
    [[nodiscard]] virtual Strings without_line_info(const Call& call) const { return call.words; }

    // The same with line numbers for host code, unless its own flags say otherwise.
    [[nodiscard]] virtual Strings with_line_tables(const Call& call) const { return call.words; }

    // A reason in place of a plan means that the call must run whole.
    [[nodiscard]] virtual OrReason<CallPlan> plan(const Call& call, const CallSite& site) const = 0;
};

// By the program's content, since a wrapper may have any name. Null if it is no compiler that is known.
std::shared_ptr<const Compiler> recognise_compiler(std::string_view program);

// Whether it has the name of a tool that compilers run, such as cc1plus.
bool is_compiler_tool(const std::string& path);

// The variables that compilers read. A stage is given only these, and they are in its key.
OrReason<Environment> compiler_variables(Environment variables);

}  // namespace relctl
