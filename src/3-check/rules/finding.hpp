#pragma once

#include <map>

#include "rules/registry.hpp"

namespace relctl {

enum class Severity : std::uint8_t { error, warning };

struct Finding {
    const Rule* rule = nullptr;
    Severity severity = Severity::error;
    std::string path;  // The member, or empty for the artifact as a whole.
    std::string message;
    std::string hint;
    std::string output;       // The end of what a program printed.
    bool is_waivable = true;  // False for damage, whatever its rule allows.
    std::string waived;       // The reason, if a waiver made this error a warning.
    std::string gpu;          // Its id, if it is about one.
    std::string cause;  // Where findings with other words have the same. Otherwise the message stands for it.
    Strings other_paths;  // Members with the same cause.

    [[nodiscard]] bool is_about(const std::string& member) const;
};

// What no run on this machine could show either way, or what the user chose to go without.
struct Unproven {
    enum class Cause : std::uint8_t { other, no_gpu, not_tried };

    std::string what;
    std::string why;
    bool is_shown_by_loading = false;  // So a trial in which every binary loads settles it.
    Cause cause = Cause::other;

    auto operator<=>(const Unproven&) const = default;
};

// One installation of a wheel, and what ran in it.
struct Tried {
    std::string python;
    std::string system;    // "glibc 2.28", or "this machine"
    std::string versions;  // Of the dependencies: "highest", "lowest" or "borrowed".
    std::map<std::string, std::string> packages;
    Strings steps;                                        // Those that passed: "3 imports".
    std::map<std::string, std::string> optional_modules;  // Each that failed with no fault, and why.
    bool was_cached = false;
    std::string build;  // Of a merged wheel.
};

class Findings {
public:
    Finding& add(Severity severity, const Rule& rule, std::string path, std::string message,
                 std::string hint);
    Finding& error(const Rule& rule, std::string path, std::string message, std::string hint);
    Finding& warning(const Rule& rule, std::string path, std::string message, std::string hint);

    std::vector<Finding> all;
    std::vector<Unproven> unproven;
};

inline Severity error_if(bool condition) { return condition ? Severity::error : Severity::warning; }

// One cause is one finding: the first of each gets the paths of the rest.
void fold_by_cause(std::vector<Finding>& findings);

std::size_t count_of(const std::vector<Finding>& findings, Severity severity);

}  // namespace relctl
