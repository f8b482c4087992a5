#pragma once

#include "trial/installation.hpp"
#include "trial/request.hpp"

namespace relctl {

// Why one part of a wheel did not load, as python/trial_probe.py reports it.
struct LoadFailure {
    // A module is a Python file inside a package, and a statement is an import in one of its functions.
    enum class Kind : std::uint8_t { dependency, statement, command, module, package, extension, core };
    // Of the others in the same process. Only a part that works alone is tried with them.
    enum class Company : std::uint8_t { alone, before_dependencies, after_dependencies };

    std::string target;  // A command's or a package's name, or a member of the wheel.
    Kind kind = Kind::package;
    Company company = Company::alone;
    std::string module;
    int line = 0;
    std::string message;
    std::string output;

    bool is_refusal =
        false;  // Code raised it or left on purpose. It is no NameError, and no error of the loader.
    bool is_import_error = false;
    bool is_from_loader = false;
    bool is_program = false;  // It exits, and its code reads a command line.
    bool is_at_exit = false;  // The import worked, and the interpreter did not end well.
    bool is_illegal_instruction = false;
    bool timed_out = false;
    int error_number = 0;

    std::string missing_library;        // The loader looked for it in vain.
    bool library_is_installed = false;  // Somewhere that the loader did not look.
    std::string missing_module;
    std::string missing_from;    // "wheel", "dependency" or "python", if its package is installed.
    std::string absent_package;  // The failing file names it, and the wheel's code had looked for it in vain.
    bool asked_for_gpu = false;
    bool asked_for_compiler = false;
    bool asked_for_system = false;     // The test that made it fail asks which system or Python this is.
    bool lacks_system_call = false;    // Such as ctypes.WinDLL.
    bool is_for_other_system = false;  // The wheel's code imports it only after such a test.

    // The wheel's code imports it, or the missing one, only under an `if` or a `try`.
    bool is_conditional = false;
    bool missing_is_conditional = false;
    // No code imports it but for its types, and it is private, is read as a file, or lies in no package.
    bool is_unused = false;
    bool loads_with_others = false;

    std::string dependency;  // "numpy 2.4.0", if it was that one's code.
    bool dependency_fails_alone = false;
};

// A file of the wheel, and what is to be said of it.
using Remarks = std::vector<std::pair<std::string, std::string>>;

struct ProbeResult {
    Strings loaded;  // Each package, module and core that did.
    std::vector<LoadFailure> failures;
    Remarks warnings;
    Remarks syntax_errors;
    Remarks missing_includes;
};

// Imports every module, opens every core and loads every command. `engine` takes the place of the
// installation's.
ProbeResult probe(const Candidate& candidate, Installation& installation, Engine* engine = nullptr);

// Loads only the packages and the binaries, less those that are `skipped`, and reports only failures.
ProbeResult probe_on(const Processor& processor, const Candidate& candidate, Installation& installation,
                     const Strings& skipped);

// By its name, one of several builds that a package picks from, as for a processor or a toolkit.
bool is_variant_build(const std::string& member);

}  // namespace relctl
