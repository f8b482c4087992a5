#pragma once

#include "compilers/call_plan.hpp"

namespace relctl {

// What `nvcc --dryrun` says that nvcc would run. The form is not documented.
struct NvccListing {
    enum class Tool : std::uint8_t {
        preprocessor,
        front_end,
        cicc,
        ptxas,
        fatbinary,
        remove,
        dependencies,
        nvcc,
        other
    };

    struct Line {
        Tool tool = Tool::other;
        std::string text;  // For sh, unless it is a thing that nvcc does itself.

        [[nodiscard]] std::string arch() const;  // "compute_80" of cicc, and "sm_86" of ptxas.
        [[nodiscard]] Strings targets() const;   // Of fatbinary.
    };

    Environment variables;
    std::vector<Line> lines;
    std::string warnings;  // All else that it printed.

    static NvccListing parse(const std::string& printed);
};

// `listing` is what a call prints with --dryrun, when it keeps its files in `call_folder`. If the call writes
// a depfile, the plan has one whose fields are still to be filled.
OrReason<CallPlan> split_nvcc_listing(const std::string& listing);

// Nothing for text that needs a shell for more than its quotes.
std::optional<Strings> shell_words(const std::string& text);

}  // namespace relctl
