#pragma once

#include "base/text.hpp"

namespace relctl {

enum class Severity : std::uint8_t { error, warning };

struct Finding {
    std::string rule;
    Severity severity = Severity::error;
    std::string path;  // The member, or empty for the artifact as a whole.
    std::string message;
    std::string hint;
    bool waivable = true;
    std::string waived;  // The reason, if a waiver made this error a warning.

    // Whether a part of the artifact could not be read.
    [[nodiscard]] bool is_damage() const {
        return rule == "elf-damaged" || (rule == "zip-structure" && !waivable);
    }
};

class Findings {
public:
    Finding& add(Severity severity, std::string rule, std::string path, std::string message,
                 std::string hint);
    Finding& error(std::string rule, std::string path, std::string message, std::string hint);
    Finding& warning(std::string rule, std::string path, std::string message, std::string hint);

    std::vector<Finding> all;
};

inline Severity error_if(bool condition) { return condition ? Severity::error : Severity::warning; }

std::size_t count_of(const std::vector<Finding>& findings, Severity severity);

// Every rule's name. docs/rules.md explains each.
const Strings& rule_names();

}  // namespace relctl
