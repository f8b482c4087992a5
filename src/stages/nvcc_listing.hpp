#pragma once

#include "base/process.hpp"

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

        [[nodiscard]] std::string word_after(std::string_view flag) const;
        [[nodiscard]] std::string arch() const;  // "compute_80" of cicc, and "sm_86" of ptxas.
        [[nodiscard]] Strings targets() const;   // Of fatbinary.
    };

    Environment variables;
    std::vector<Line> lines;

    static NvccListing parse(const std::string& printed);
};

std::string export_all(const Environment& variables);

}  // namespace relctl
