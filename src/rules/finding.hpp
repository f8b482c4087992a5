#pragma once

#include "rules/registry.hpp"

namespace relctl {

enum class Severity : std::uint8_t { error, warning };

struct Finding {
    const Rule* rule = nullptr;
    Severity severity = Severity::error;
    std::string path;  // The member, or empty for the artifact as a whole.
    std::string message;
    std::string hint;
    bool is_waivable = true;  // False for damage, whatever its rule allows.
    std::string waived;       // The reason, if a waiver made this error a warning.
};

// What could not be shown either way.
struct Unproven {
    std::string what;
    std::string why;

    auto operator<=>(const Unproven&) const = default;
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

std::size_t count_of(const std::vector<Finding>& findings, Severity severity);

}  // namespace relctl
