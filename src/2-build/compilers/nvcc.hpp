#pragma once

#include "compilers/compiler.hpp"

namespace relctl {

// Checks the flags of a call, wherever they are given, and has nvcc list the tools that it would run.
class NvccDriver : public Compiler {
public:
    explicit NvccDriver(bool takes_seed) : takes_seed_(takes_seed) {}

    [[nodiscard]] Strings added_flags(const Call& call, const CallSite& site) const override;
    [[nodiscard]] Strings without_line_info(const Call& call) const override;
    [[nodiscard]] OrReason<CallPlan> plan(const Call& call, const CallSite& site) const override;

private:
    bool takes_seed_;
};

// The text of the depfile. `markers` are the line markers that enter a file, without their line numbers.
std::string format_depfile(const NvccDepfile& depfile, const std::string& source, const Strings& markers);

}  // namespace relctl
