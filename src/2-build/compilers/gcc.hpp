#pragma once

#include "compilers/compiler.hpp"
#include "compilers/flags.hpp"

namespace relctl {

// GCC, and clang, which takes its flags. A call that compiles one source to an object is one stage.
class GccDriver : public Compiler {
public:
    [[nodiscard]] Strings with_line_tables(const Call& call) const override;
    [[nodiscard]] OrReason<CallPlan> plan(const Call& call, const CallSite& site) const override;
};

// The object becomes the intermediate file NAME.o.
OrReason<CallPlan> plan_gcc_call(const Strings& words, const std::string& name);

// The call as it was given, but for the files that it writes. `output` is an intermediate file.
ToolCommand gcc_command(const Strings& words, const std::string& output);

const FlagTable& gcc_flags();

}  // namespace relctl
