#pragma once

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Why one package did not import, or one binary did not load, as python/trial_probe.py reports it.
struct LoadFailure {
    std::string target;  // A command's or a package's name, or a member of the wheel.
    enum class Kind : std::uint8_t { command, package, module, core } kind = Kind::package;
    std::string message;
    std::string output;
    std::string missing_library;
    bool library_is_installed = false;  // Somewhere that the loader did not look.
    std::string missing_module;
    std::string dependency;  // "numpy 2.4.0", if it was that one's code.
    bool dependency_fails_alone = false;
    bool is_illegal_instruction = false;
    bool timed_out = false;
};

struct ProbeResult {
    std::size_t passed = 0;
    Strings loaded;  // The binaries among them.
    std::vector<LoadFailure> failures;
};

// Imports every top-level package and extension module, and opens every core.
ProbeResult probe(const Candidate& candidate, Installation& installation,
                  const Processor* processor = nullptr);

}  // namespace relctl
