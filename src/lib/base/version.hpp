#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace relctl {

// Dotted numbers, ordered as numbers: 12.10 is above 12.9.
struct Version {
    std::vector<int> parts;

    static std::optional<Version> parse(std::string_view text);
    [[nodiscard]] int part(std::size_t index) const { return index < parts.size() ? parts[index] : 0; }
    [[nodiscard]] Version first(std::size_t count) const;
    [[nodiscard]] bool empty() const { return parts.empty(); }
    [[nodiscard]] std::string text() const;
    auto operator<=>(const Version&) const = default;
};

// Comparisons such as ">=13.0, <13.2". Each looks at only the parts that it spells, so "13.2" holds
// for 13.2.51.
class VersionRange {
public:
    static VersionRange parse(std::string_view text);  // Throws Malformed.

    // Empty where the answer lies in a part that `version` lacks.
    [[nodiscard]] std::optional<bool> holds_for(const Version& version) const;

private:
    std::vector<std::pair<std::string, Version>> bounds_;
};

}  // namespace relctl
