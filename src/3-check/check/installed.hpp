#pragma once

#include "check/check.hpp"

namespace relctl {

// Whether an installed package suits the machine, in lines that are fit for a bug report.
struct Suitability {
    struct Line {
        std::string subject;  // "torch 2.11.0 for CUDA 13.0"
        std::string finding;
        std::string remedy;  // Empty where all is well.
    };

    std::string package;
    std::vector<Line> lines;

    [[nodiscard]] bool ok() const {
        return std::ranges::all_of(lines, [](const Line& line) { return line.remedy.empty(); });
    }
};

// Of `options.installed`. None of its code runs.
Suitability check_installed(const CheckOptions& options);

}  // namespace relctl
