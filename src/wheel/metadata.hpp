#pragma once

#include <optional>

#include "base/text.hpp"

namespace relctl {

// A file of e-mail headers, such as METADATA, PKG-INFO or WHEEL. Editing leaves the rest as it was.
class Headers {
public:
    explicit Headers(std::string_view text);

    // Names are matched in any case.
    [[nodiscard]] Strings all(std::string_view name) const;
    [[nodiscard]] std::optional<std::string> first(std::string_view name) const;
    [[nodiscard]] Strings names() const;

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
    std::string specifiers;
    std::string url;
    std::string marker;

    static Requirement parse(std::string_view text);  // Throws Malformed.
};

// ">=3.9, !=3.9.1"
bool is_specifier_set(std::string_view text);

struct RecordRow {
    std::string path;
    std::string hash;  // "sha256=..."
    std::string size;
};

std::vector<RecordRow> parse_record(std::string_view text);  // Throws Malformed.
std::string format_record(const std::vector<RecordRow>& rows);

}  // namespace relctl
