#pragma once

#include <optional>

#include "base/text.hpp"

namespace relctl {

// A file of e-mail headers, such as METADATA, PKG-INFO or WHEEL. Editing leaves the rest as it was.
class Headers {
public:
    explicit Headers(std::string_view text);  // Throws PastLimit.

    // Names are matched in any case.
    [[nodiscard]] Strings all(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> first(std::string_view name) const;
    [[nodiscard]] Strings names() const;
    // A line that is no field ends the headers early, and hides those after it.
    [[nodiscard]] bool ends_cleanly() const { return body_.empty() || body_[0] == '\n' || body_[0] == '\r'; }

    // Replaces every field of that name, where the first one stood.
    void set(const std::string& name, const Strings& values);
    [[nodiscard]] std::string text() const;

private:
    std::vector<std::pair<std::string, std::string>> fields_;
    std::string body_;
};

// A dependency, as PEP 508 writes it.
struct Requirement {
    std::string name;
    std::string url;
    std::string marker;

    static Requirement parse(std::string_view text);  // Throws Malformed.
};

// ">=3.9, !=3.9.1"
bool is_specifier_set(std::string_view text);

// Operands joined by `and`, `or` and brackets, as in markers and licences. Each is given as the mark.
constexpr const char* operand_mark = "\1";
bool is_boolean_expression(const std::string& outline);

struct RecordRow {
    std::string path;
    std::string hash;  // "sha256=..."
    std::string size;
};

// Throws Malformed, also if there are far more rows than the wheel has members.
std::vector<RecordRow> parse_record(std::string_view text, std::size_t members);
std::string format_record(const std::vector<RecordRow>& rows);

}  // namespace relctl
