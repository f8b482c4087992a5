#pragma once

#include "toolchain/uv.hpp"

namespace relctl {

// Requirements that no versions can meet together.
class NoSolution : public Error {
public:
    explicit NoSolution(const std::string& reason) : Error(Exit::rule, reason) {}

    // False where the index merely lacks something: a private package, or a wheel in place of an sdist.
    [[nodiscard]] bool is_conflict() const;
};

// Chooses and installs versions for one Python and platform. It takes wheels alone, so that none of their
// code runs.
struct Resolver {
    fs::path program;    // Some Python that runs on this machine.
    std::string python;  // "3.12"
    std::string machine;
    Version glibc;
    Strings find_links;
    TorchSource torch;

    // "name==version" for each that is needed, at its highest version. Those of `at_lowest`, which are
    // requirements too, get their lowest. Throws NoSolution, or Error if the index cannot be read.
    [[nodiscard]] Strings resolve(const Strings& requirements, const Strings& at_lowest = {}) const;

    // Exactly these. `place` is "--target" or "--prefix".
    void install(const Strings& pins, const char* place, const fs::path& folder) const;
};

// A requirement for just that file.
std::string requirement_of_file(const std::string& project, const fs::path& wheel);

}  // namespace relctl
