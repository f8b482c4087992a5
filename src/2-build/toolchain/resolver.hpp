#pragma once

#include "cache/work_folder.hpp"
#include "toolchain/uv.hpp"

namespace relctl {

// Requirements that no versions can meet together.
class NoSolution : public Error {
public:
    explicit NoSolution(const std::string& reason) : Error(Exit::rule, reason) {}
};

// Chooses and installs versions for one Python and platform. None of their code runs.
struct Resolver {
    fs::path program;    // Some Python that runs on this machine.
    std::string python;  // "3.12"
    std::string machine;
    Version glibc;
    PackageSources sources;
    Strings overrides;  // Requirements that replace all others of their names.
    bool is_windows = false;

    // "name==version" for each that is needed, at the highest version that has a wheel. Those of `at_lowest`,
    // which are requirements too, get their lowest. Throws NoSolution, or Error if the index cannot be read.
    [[nodiscard]] Strings resolve(const Strings& requirements, const Strings& at_lowest = {}) const;

    // The same, where an sdist counts too. Nothing if one would have to be built to tell what it requires.
    [[nodiscard]] std::optional<Strings> resolve_with_sdists(const Strings& requirements) const;

    [[nodiscard]] bool has_wheel(const std::string& pin) const;

    // Exactly these, from wheels. `place` is "--target" or "--prefix".
    void install(const Strings& pins, const char* place, const fs::path& folder) const;

    // `uv pip compile` of those requirements, to be run elsewhere.
    [[nodiscard]] Command compile_command(const Strings& requirements, const WorkFolder& work) const;
};

// What a `uv pip compile` chose. Throws NoSolution, or Error if it failed for another reason.
Strings pins_in(const Outcome& outcome);

// "numpy" for "NumPy==2.0".
std::string project_of_pin(const std::string& pin);

// A requirement for just that file.
std::string requirement_of_file(const std::string& project, const fs::path& wheel);

}  // namespace relctl
