#pragma once

#include "build/toolchain.hpp"
#include "verify/driver.hpp"

namespace relctl {

struct EngineStatus {
    std::string name;
    std::string problem;  // Empty if it works.
    std::string remedy;
};

struct Diagnosis {
    std::vector<EngineStatus> engines;
    std::vector<Toolchain> toolkits;  // Those installed on this machine.
    Strings builders;                 // The built-in ones that have been made.
    Driver driver;
    std::optional<fs::path> micromamba;
    fs::path cache;
    std::optional<std::string> cache_problem;
    std::uint64_t free_bytes = 0;
    unsigned jobs = 0;

    [[nodiscard]] bool can_build() const;
};

// Looks, and downloads nothing.
Diagnosis diagnose(const Strings& cuda_homes);

}  // namespace relctl
