#pragma once

#include "base/text.hpp"

namespace relctl {

// A dependency, as PEP 508 writes it.
struct Requirement {
    std::string name;
    std::string url;
    std::string marker;
    Strings extras;
    std::string specifiers;  // ">=2.4,<3"

    static Requirement parse(std::string_view text);  // Throws Malformed.
};

// The requirement, to hold only where the marker does too. Throws Malformed.
std::string with_marker(const std::string& text, const std::string& marker);

// ">=3.9, !=3.9.1"
bool is_specifier_set(std::string_view text);

// Operands joined by `and`, `or` and brackets, as in markers and licences. Each is given as the mark.
constexpr const char* operand_mark = "\1";
bool is_boolean_expression(const std::string& outline);

}  // namespace relctl
